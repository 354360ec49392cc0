#include "ot/core/measure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <functional>
#include <numeric>
#include <string>

#include "ot/core/error.hpp"

namespace ot {
namespace {

/// Squared distances between points within this bound stay far from overflow.
constexpr double max_coordinate = 1e100;

template <class Describe>
Vector scaled_to_unit_sum(const Eigen::Ref<const Vector>& masses, std::string_view name,
                          const Describe& place) {
  long double total = 0;
  for (Index i = 0; i < masses.size(); ++i) {
    const double mass = masses[i];
    if (!std::isfinite(mass) || mass < 0) {
      const char* cause = std::isnan(mass) ? "not a number" : mass < 0 ? "negative" : "infinite";
      throw InputError(fmt::format("{}: the mass at {} is {} ({})", name, place(i), cause, mass));
    }
    total += mass;
  }
  if (total == 0) throw InputError(fmt::format("{}: the total mass is zero", name));
  return masses.unaryExpr([total](double mass) { return static_cast<double>(mass / total); });
}

void locate(const Grid& grid, std::size_t cell, double* indices) {
  for (std::size_t axis = grid.shape.size(); axis-- > 0; cell /= grid.shape[axis]) {
    indices[axis] = static_cast<double>(cell % grid.shape[axis]);
  }
}

}  // namespace

Vector normalized_masses(const Vector& masses, Index count, std::string_view name) {
  if (count == 0) throw InputError(fmt::format("{}: there are no points", name));
  if (masses.size() == 0) return Vector::Constant(count, 1.0 / static_cast<double>(count));
  if (masses.size() != count) {
    throw InputError(fmt::format("{}: {} masses for {} points", name, masses.size(), count));
  }
  return scaled_to_unit_sum(masses, name, [](Index i) { return fmt::format("index {}", i); });
}

void check_points(const MatrixView& points, std::string_view name) {
  if (points.size() == 0) throw InputError(fmt::format("{}: there are no points", name));
  for (Index i = 0; i < points.rows(); ++i) {
    for (const double coordinate : points.row(i)) {
      if (std::abs(coordinate) <= max_coordinate) continue;
      throw InputError(fmt::format(
          "{}: the point at index {} has a coordinate that is {} ({})", name, i,
          std::isnan(coordinate) ? "not a number" : "past the limit of 1e100", coordinate));
    }
  }
}

void check_clouds(const MatrixView& sources, const MatrixView& targets, Cost cost) {
  const auto check = [cost](const MatrixView& points, std::string_view name) {
    check_points(points, name);
    for (Index i = 0; is_spherical(cost) && i < points.rows(); ++i) {
      if (!points.row(i).isZero(0)) continue;
      throw InputError(
          fmt::format("{}: the point at index {} is zero, so it has no direction", name, i));
    }
  };
  check(sources, "source");
  check(targets, "target");
  if (sources.cols() != targets.cols()) {
    throw InputError(fmt::format("the source has {} coordinates a point and the target has {}",
                                 sources.cols(), targets.cols()));
  }
}

Index checked_cells(const std::vector<std::size_t>& shape, std::string_view name) {
  if (shape.empty() || shape.size() > 3) {
    throw InputError(fmt::format("{}: a grid has 1 to 3 dimensions, not {}", name, shape.size()));
  }
  const double cells = std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies{});
  if (cells < 1 || cells > 0x1p30) {
    throw InputError(
        fmt::format("{}: a grid has 1 to 2^30 cells, not {}", name, fmt::join(shape, "x")));
  }
  return static_cast<Index>(cells);
}

Vector normalized_masses(const Grid& grid, std::string_view name) {
  if (std::ssize(grid.values) != checked_cells(grid.shape, name)) {
    throw InputError(fmt::format("{}: {} values do not fill a grid of {}", name, grid.values.size(),
                                 fmt::join(grid.shape, "x")));
  }
  const Eigen::Map<const Vector> values(grid.values.data(), std::ssize(grid.values));
  return scaled_to_unit_sum(values, name, [&](Index cell) {
    std::vector<double> indices(grid.shape.size());
    locate(grid, cell, indices.data());
    return fmt::format("cell ({})", fmt::join(indices, ", "));
  });
}

Cloud to_cloud(const Grid& grid, std::string_view name) {
  Vector masses = normalized_masses(grid, name);
  Matrix points(masses.size(), grid.shape.size());
  for (Index cell = 0; cell < points.rows(); ++cell) locate(grid, cell, &points(cell, 0));
  return {std::move(points), std::move(masses)};
}

std::pair<Cloud, Cloud> to_clouds(const Grid& source, const Grid& target, Cost cost) {
  if (source.shape.size() != target.shape.size()) {
    throw InputError(fmt::format("the source grid has {} dimensions and the target grid has {}",
                                 source.shape.size(), target.shape.size()));
  }
  if (is_spherical(cost)) throw InputError("a spherical cost needs directions, not grid cells");
  return {to_cloud(source, "source"), to_cloud(target, "target")};
}

}  // namespace ot
