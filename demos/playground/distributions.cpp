#include "playground/distributions.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "ot/io/grid.hpp"
#include "ot/io/image.hpp"
#include "ot/io/output.hpp"
#include "program/command.hpp"

namespace ot::demo {
namespace {

/// Calls visit(the cell's centre, its value). On a line y is 0.5.
template <class Visit>
void for_cells(Grid& grid, const Visit& visit) {
  const std::size_t columns = grid.shape.back();
  const glm::dvec2 sides(columns, grid.values.size() / columns);
  for (std::size_t k = 0; k < grid.values.size(); ++k)
    visit((glm::dvec2(k % columns, k / columns) + 0.5) / sides, grid.values[k]);
}

double bell(double distance) {
  return distance < 4.5 ? std::exp(-distance * distance / 2) : 0;
}

/// `p` is from the shape's centre, in its radii, and `cell` is a cell's size.
double shape_at(Preset preset, glm::dvec2 p, double cell) {
  const auto inside = [&](double distance) { return std::clamp(0.5 - distance / cell, 0.0, 1.0); };
  const double radius = glm::length(p);
  const glm::dvec2 side = glm::abs(p);
  switch (preset) {
    case Preset::bump:
      return bell(radius / 0.22);
    case Preset::wide:
      return 0.6 * bell(radius / 0.4);
    case Preset::slant:
      return bell(std::hypot((p.x - p.y) / 0.66, (p.x + p.y) / 0.25));
    case Preset::twins:
      return bell(std::hypot(p.x + 0.6, p.y) / 0.2) + 0.7 * bell(std::hypot(p.x - 0.6, p.y) / 0.2);
    case Preset::disc:
      return inside(radius - 0.75);
    case Preset::ring:
      return inside(std::abs(radius - 0.78) - 0.22);
    case Preset::cross:
      return inside(std::max(std::max(side.x, side.y) - 1, std::min(side.x, side.y) - 0.26));
    case Preset::star:
      return inside(0.7 * (radius - 0.75 - 0.28 * std::cos(5 * std::atan2(p.x, -p.y))));
    default:
      return 0;
  }
}

/// Each new cell's share of the old ones along an axis, when those span `span` new cells in the
/// middle.
Matrix overlaps(Index to, Index from, double span) {
  const double pitch = span / static_cast<double>(from);
  const double reach = std::max(pitch, 1.0);
  Matrix shares = Matrix::NullaryExpr(to, from, [&](Index i, Index j) {
    const double place =
        (static_cast<double>(to) - span) / 2 + (static_cast<double>(j) + 0.5) * pitch - 0.5;
    return std::max(0.0, 1 - std::abs(place - static_cast<double>(i)) / reach);
  });
  return shares.array().rowwise() / shares.colwise().sum().array();
}

}  // namespace

Grid preset_grid(Preset preset, int slot, const std::vector<std::size_t>& shape) {
  constexpr std::array<glm::dvec2, 4> in_square{
      {{0.32, 0.34}, {0.66, 0.64}, {0.32, 0.68}, {0.68, 0.32}}};
  constexpr std::array on_line{0.24, 0.7, 0.45, 0.6};
  const bool flat = shape.size() == 2;
  const double radius = flat ? 0.27 : 0.18;
  Grid grid{shape, std::vector<double>(checked_cells(shape, "grid"))};
  for_cells(grid, [&](glm::dvec2 place, double& value) {
    const glm::dvec2 centre = flat ? in_square[slot] : glm::dvec2(on_line[slot], 0.5);
    value = shape_at(preset, (place - centre) / radius,
                     1.5 / radius / static_cast<double>(shape.back()));
  });
  return grid;
}

Grid read_distribution(const std::filesystem::path& file) {
  Grid grid = io::read_grid(file);
  if (std::ranges::count(io::image_extensions(), io::extension(file)) > 0) {
    // Paper is opaque and white at the border. What is opaque black on nothing is ink too.
    const Matrix light = Matrix::Map(grid.values.data(), static_cast<Index>(grid.shape[0]),
                                     static_cast<Index>(grid.shape[1]));
    const double border = (light.row(0).mean() + light.bottomRows(1).mean() + light.col(0).mean() +
                           light.rightCols(1).mean()) /
                          4;
    if (border > 0.85 || light.maxCoeff() == 0) grid = io::read_grid(file, true);
  }
  std::erase(grid.shape, 1);
  if (grid.shape.empty() || grid.shape.size() > 2)
    throw InputError(file.string() +
                     ": a distribution has one or two dimensions, and more than one cell");
  normalized_masses(grid, file.string());
  const double most = std::ranges::max(grid.values);
  for (double& value : grid.values) value /= most;
  return grid;
}

Grid fitted(const Grid& grid, const std::vector<std::size_t>& shape) {
  if (grid.shape == shape) return grid;
  const auto side = static_cast<Index>(shape.back());
  const auto columns = static_cast<Index>(grid.shape.back());
  const Index rows = std::ssize(grid.values) / columns;
  const double scale = static_cast<double>(side) / static_cast<double>(std::max(rows, columns));
  Matrix values = Matrix::Map(grid.values.data(), rows, columns) *
                  overlaps(side, columns, scale * columns).transpose();
  if (shape.size() == 2) values = overlaps(side, rows, scale * rows) * values;
  values /= values.maxCoeff();
  return {shape, {values.data(), values.data() + values.size()}};
}

Image thumbnail_of(const Grid& grid) {
  if (grid.shape.size() < 2) return {};
  constexpr int side = 64;
  const Grid small = fitted(grid, {side, side});
  Image image(side, side);
  for (std::size_t i = 0; i < image.pixels.size(); ++i)
    image.pixels[i] = i % 4 == 3 ? 1 : static_cast<float>(small.values[i / 4]);
  return image;
}

void draw_strokes(Grid& grid, int slot, std::span<const double> strokes) {
  const double cell = 1 / static_cast<double>(grid.shape.back());
  for (; !strokes.empty(); strokes = strokes.subspan(stroke_size)) {
    if (strokes[0] != slot) continue;
    const glm::dvec2 from(strokes[1], strokes[2]);
    const glm::dvec2 way = glm::dvec2(strokes[3], strokes[4]) - from;
    const double radius = std::max(strokes[5], cell);
    const bool adds = strokes[6] > 0;
    for_cells(grid, [&](glm::dvec2 place, double& value) {
      const glm::dvec2 axes(1, grid.shape.size() == 2 ? 1 : 0);
      const double along = std::clamp(
          glm::dot(axes * (place - from), way) / (glm::dot(axes * way, way) + 1e-18), 0.0, 1.0);
      const glm::dvec2 nearest = from + along * way;
      const double gap = glm::length(axes * (place - nearest));
      if (axes.y == 0) {
        value = std::lerp(adds ? std::max(1 - nearest.y, 0.0) : 0, value,
                          glm::smoothstep(cell / 2, cell / 2 + radius / 3, gap));
      } else {
        const double outside = glm::smoothstep(radius - cell, radius + cell, gap);
        value = adds ? std::max(value, 1 - outside) : std::min(value, outside);
      }
    });
  }
}

}  // namespace ot::demo
