#include "brdf/lobe.hpp"

#include <numbers>

#include "ot/core/image.hpp"

namespace ot::demo {
namespace {

using std::numbers::pi;

/// Rings of half vectors about the normal, of which the last lies on the horizon.
std::vector<Direction> lobe_directions(const Direction& in, int rings, int spokes) {
  std::vector<Direction> all;
  for (int spoke = 0; spoke < spokes; ++spoke) {
    const Direction way = direction_at(pi / 2, 2 * pi * spoke / spokes);
    const double horizon = (std::atan2(way.dot(in), in.z()) + pi / 2) / 2 - 1e-4;
    for (int ring = 0; ring < rings; ++ring) {
      const double theta = horizon * std::pow(ring / (rings - 1.0), 2.2);
      const Direction half = std::sin(theta) * way + std::cos(theta) * Direction::UnitZ();
      all.emplace_back(2 * half.dot(in) * half - in);
    }
  }
  return all;
}

/// Joins lines of `length` vertices, which go once around, into a surface.
void join_lines(Mesh& mesh, int first, int lines, int length) {
  const auto at = [&](int line, int k) { return first + line % lines * length + k; };
  for (int line = 0; line < lines; ++line) {
    for (int k = 0; k + 1 < length; ++k) {
      mesh.triangles.push_back({at(line, k), at(line, k + 1), at(line + 1, k + 1)});
      mesh.triangles.push_back({at(line, k), at(line + 1, k + 1), at(line + 1, k)});
    }
  }
}

}  // namespace

viewer::Surface lobe_of(const Reflect& reflect, const Direction& in, bool draft) {
  const int rings = draft ? 16 : 40;
  const int spokes = draft ? 60 : 160;
  const std::vector<Direction> ways = lobe_directions(in, rings, spokes);
  std::vector<Colour> lights(ways.size());
  std::ranges::transform(ways, lights.begin(), reflect);
  const double peak =
      std::ranges::max(lights, {}, [](const Colour& light) { return light.mean(); }).mean() + 1e-6;
  Mesh mesh;
  std::vector<glm::vec3> colours;
  for (std::size_t k = 0; k < ways.size(); ++k) {
    const Direction& out = ways[k];
    const Colour& light = lights[k];
    mesh.vertices.emplace_back(out * (0.004 + std::log1p(8 * light.mean()) / std::log1p(8 * peak)));
    const Eigen::Array3f hue = (0.8 * (light + 1e-4) / (light.maxCoeff() + 1e-4)).cast<float>();
    colours.emplace_back(linear_to_srgb(hue[0]), linear_to_srgb(hue[1]), linear_to_srgb(hue[2]));
  }
  join_lines(mesh, 0, spokes, rings);
  const int ray = static_cast<int>(mesh.vertices.size());
  for (int side = 0; side < 8; ++side) {
    const Direction offset = 0.012 * (Eigen::AngleAxisd(side * pi / 4, in) * in.unitOrthogonal());
    mesh.vertices.insert(mesh.vertices.end(), {1.05 * in + offset, offset});
  }
  join_lines(mesh, ray, 8, 2);
  const Eigen::Affine3d upright(Eigen::AngleAxisd(-pi / 2, Point::UnitX()));
  viewer::Surface surface = viewer::surface_of(mesh, upright, {1, 0.8F, 0.3F});
  for (int k = 0; k < ray; ++k) surface.vertices[k].colour = colours[k];
  return surface;
}

}  // namespace ot::demo
