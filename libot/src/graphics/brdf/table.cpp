#include <optional>

#include "core/parallel.hpp"
#include "graphics/brdf/angles.hpp"
#include "ot/core/error.hpp"
#include "ot/graphics/material_table.hpp"

namespace ot {
namespace {

using namespace brdf;

constexpr double steepest = 88 * pi / 180;
constexpr double crowding = 1.3;

double period(Symmetry symmetry) {
  return symmetry == Symmetry::half_turn ? pi : 2 * pi;
}

double to_stored(double cos_in, double cos_out) {
  return (cos_in + 0.15) * (cos_out + 0.15) / std::max(cos_out, 0.04);
}

std::vector<Direction> make_halves(int side) {
  std::vector<Direction> halves;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      const Eigen::Vector2d place = (Eigen::Array2d(column, row) + 0.5) * 2 / side - 1;
      const double theta = pi / 2 * std::pow(place.norm(), 3);
      halves.push_back(theta < pi / 2 ? direction_at(theta, std::atan2(place.y(), place.x()))
                                      : Direction::Zero());
    }
  }
  return halves;
}

MaterialGrid::Slice make_slice(const std::vector<Direction>& halves, int side,
                               const Direction& in) {
  std::vector<int> cells;
  for (int cell = 0; cell < std::ssize(halves); ++cell) {
    if (2 * halves[cell].dot(in) * halves[cell].z() > in.z()) cells.push_back(cell);
  }
  Matrix points(cells.size(), 3);
  for (Index k = 0; k < points.rows(); ++k) points.row(k) = halves[cells[k]];
  const Vector areas = Vector::NullaryExpr(points.rows(), [&](Index k) {
    const double theta = theta_of(points.row(k));
    return std::sin(theta) * 1.5 * pi * std::cbrt(theta / (pi / 2)) * 4 / (side * side);
  });
  const Eigen::ArrayXd cosines = points * in;
  const Eigen::ArrayXd heights = 2 * cosines * points.col(2).array() - in.z();
  return {
      in, std::move(cells), Sites(points, Space::sphere, areas),
      (4 * cosines * areas.array()).cast<float>(),
      heights.unaryExpr([&](double height) { return to_stored(in.z(), height); }).cast<float>()};
}

}  // namespace

MaterialGrid::Size MaterialGrid::size_for(Symmetry symmetry, bool coarse) {
  if (symmetry == Symmetry::isotropic) return {symmetry, coarse ? 64 : 112, coarse ? 6 : 16, 1};
  const int turns = symmetry == Symmetry::none ? 2 : 1;
  return {symmetry, coarse ? 64 : 96, coarse ? 5 : 9, turns * (coarse ? 3 : 8)};
}

Direction MaterialGrid::Slice::out(Index k) const {
  const Direction half = halves.points().row(k);
  return 2 * half.dot(in) * half - in;
}

MaterialGrid::MaterialGrid(const Size& size) : size_(size) {
  if (size.side < 8 || size.side % 2 != 0 || size.elevations < 2 || size.azimuths < 1)
    throw InputError("a table needs an even side of 8 or more, two elevations and an azimuth");
  halves_ = make_halves(size.side);
  std::vector<std::optional<Slice>> made(static_cast<std::size_t>(size.elevations) * size.azimuths);
  parallel_for(static_cast<int>(made.size()), 1, [&](int k) {
    const int azimuth = k / size.elevations;
    const double theta =
        steepest * (1 - std::pow(1 - k % size.elevations / (size.elevations - 1.0), crowding));
    made[k] = make_slice(halves_, size.side,
                         direction_at(theta, period(size.symmetry) * azimuth / size.azimuths));
  });
  for (std::optional<Slice>& slice : made) slices_.push_back(std::move(*slice));
}

MaterialGrid::Slice MaterialGrid::slice_at(const Direction& in, int side) {
  return make_slice(make_halves(side), side, in);
}

std::array<MaterialGrid::Share, 4> MaterialGrid::shares(const Direction& in) const {
  const double left = std::pow(std::max(1 - theta_of(in) / steepest, 0.0), 1 / crowding);
  const Knot ring = Knot::clamped((1 - left) * (size_.elevations - 1), size_.elevations);
  const int around = size_.azimuths * (size_.symmetry == Symmetry::half_turn ? 2 : 1);
  const Knot turn =
      around == 1 ? Knot::clamped(0, 1) : Knot::wrapped(phi_of(in) / (2 * pi) * around, around);
  std::array<Share, 4> all{};
  for (int k = 0; k < 4; ++k) {
    const int azimuth = turn.at[k / 2];
    all[k] = {azimuth % size_.azimuths * size_.elevations + ring.at[k % 2],
              azimuth >= size_.azimuths,
              static_cast<float>(turn.weight[k / 2] * ring.weight[k % 2])};
  }
  return all;
}

SliceValues sample_slice(const Material& material, const MaterialGrid::Slice& slice) {
  SliceValues values(slice.cells.size(), 3);
  for (Index k = 0; k < values.rows(); ++k)
    values.row(k) = material.reflect(slice.in, slice.out(k)).cast<float>();
  return values;
}

MaterialTable::MaterialTable(GridPointer grid, const std::function<SliceValues(int)>& values)
    : grid_(std::move(grid)) {
  const std::size_t area = static_cast<std::size_t>(grid_->size().side) * grid_->size().side;
  texels_.resize(area * grid_->slices().size());
  parallel_for(static_cast<int>(grid_->slices().size()), 1, [&](int s) {
    const MaterialGrid::Slice& slice = grid_->slices()[s];
    const SliceValues stored = values(s).colwise() * slice.to_stored;
    Eigen::Array4f* own = &texels_[s * area];
    std::fill_n(own, area, Eigen::Array4f::Zero());
    for (Index k = 0; k < stored.rows(); ++k)
      own[slice.cells[k]] = {stored(k, 0), stored(k, 1), stored(k, 2), 1};
  });
}

MaterialTable::MaterialTable(const GridPointer& grid, const Material& material)
    : MaterialTable(grid, [&](int s) { return sample_slice(material, grid->slices()[s]); }) {}

Colour MaterialTable::reflect(const Direction& in, const Direction& out) const {
  const int side = grid_->size().side;
  const Direction half = in + out;
  Eigen::Vector2d place = half.head<2>().normalized() * std::cbrt(theta_of(half) / (pi / 2));
  if (symmetry() == Symmetry::isotropic && !in.head<2>().isZero(0)) {
    const Eigen::Vector2d way = in.head<2>().normalized();
    place = Eigen::Vector2d(way.dot(place), way.x() * place.y() - way.y() * place.x());
  }
  const auto knot = [&](double x) { return Knot::clamped((x + 1) * side / 2 - 0.5, side); };
  const std::array knots{knot(place.y()), knot(place.x())};
  const std::size_t area = static_cast<std::size_t>(side) * side;
  Eigen::Array4f sum = Eigen::Array4f::Zero();
  for (const MaterialGrid::Share& share : grid_->shares(in)) {
    if (share.weight == 0) continue;
    for_corners(knots, {side, side}, [&](std::size_t at, double weight) {
      sum += share.weight * static_cast<float>(weight) *
             texels_[share.slice * area + (share.turned ? area - 1 - at : at)];
    });
  }
  return sum.head<3>().cast<double>() *
         (sum[3] > 0 ? 1 / (sum[3] * to_stored(in.z(), out.z())) : 0);
}

Colour MaterialTable::albedo(int slice) const {
  const MaterialGrid::Slice& own = grid_->slices()[slice];
  const Eigen::Array4f* values = &texels_[texels_.size() / grid_->slices().size() * slice];
  Colour sum = Colour::Zero();
  for (Index k = 0; k < std::ssize(own.cells); ++k)
    sum += (values[own.cells[k]].head<3>() * own.solid_angles[k] / own.to_stored[k]).cast<double>();
  return sum;
}

}  // namespace ot
