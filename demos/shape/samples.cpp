#include "shape/samples.hpp"

#include <cmath>
#include <numbers>

namespace ot::demo {
namespace {

/// In metres, with y up and the front towards +z.
struct Chair {
  const char* name;
  double height;  ///< Of the seat.
  double width;
  double depth;
  double back;
  double recline;  ///< In degrees.
  double splay;    ///< Of the feet.
  double cushion;
  double squareness;  ///< 2 is round.
};

constexpr std::array<Chair, sample_count> chairs{{
    {"Easy", 0.39, 0.68, 0.50, 0.47, 19, 0.07, 0.061, 7},
    {"Dining", 0.47, 0.44, 0.44, 0.48, 4, 0.01, 0.055, 12},
    {"Lounge", 0.34, 0.60, 0.58, 0.54, 26, 0.10, 0.070, 6},
    {"Bar", 0.68, 0.46, 0.42, 0.36, 9, 0.09, 0.062, 4},
    {"Bench", 0.42, 0.88, 0.44, 0.42, 12, 0.04, 0.056, 14},
    {"Throne", 0.44, 0.52, 0.50, 0.68, 6, 0.02, 0.074, 8},
    {"Café", 0.47, 0.46, 0.44, 0.40, 19, 0.10, 0.050, 3.5},
}};

/// A closed bar whose level sections are superellipses, with these half sizes along x and z.
void add_bar(Mesh& mesh, const Point& from, const Point& to, const Eigen::Array2d& half,
             double taper, double squareness) {
  constexpr int sides = 40;
  const int first = static_cast<int>(mesh.vertices.size());
  const double bevel = std::min(0.012, half.minCoeff() / 2);
  const double end = bevel / (to - from).norm();
  const std::array<std::pair<double, double>, 4> rings{
      {{0, bevel}, {end, 0}, {1 - end, 0}, {1, bevel}}};
  const auto bulge = [&](double v) {
    return std::copysign(std::pow(std::abs(v), 2 / squareness), v);
  };
  for (const auto& [along, inset] : rings) {
    const Eigen::Array2d size = half * std::lerp(taper, 1, along) - inset;
    for (int k = 0; k < sides; ++k) {
      const double angle = 2 * std::numbers::pi * (k + 0.5) / sides;
      mesh.vertices.emplace_back(
          from + along * (to - from) +
          Point(size[0] * bulge(std::sin(angle)), 0, size[1] * bulge(std::cos(angle))));
    }
  }
  const auto at = [&](int ring, int k) { return first + ring * sides + k % sides; };
  for (int k = 0; k < sides; ++k) {
    for (int ring = 0; ring < 3; ++ring) {
      mesh.triangles.push_back({at(ring, k), at(ring, k + 1), at(ring + 1, k + 1)});
      mesh.triangles.push_back({at(ring, k), at(ring + 1, k + 1), at(ring + 1, k)});
    }
    if (k < 2) continue;
    mesh.triangles.push_back({at(0, 0), at(0, k), at(0, k - 1)});
    mesh.triangles.push_back({at(3, 0), at(3, k - 1), at(3, k)});
  }
}

Mesh build(const Chair& chair) {
  Mesh mesh;
  const double under = chair.height - chair.cushion;
  add_bar(mesh, {0, under, 0}, {0, chair.height, 0}, {chair.width / 2, chair.depth / 2}, 1,
          chair.squareness);
  // Legs and back are as stout as the seat asks for, so each part has a like share of every chair.
  const double seat = chair.width * chair.depth * chair.cushion;
  const double leg = std::sqrt(0.022 * seat / under);
  const double corner = std::pow(0.5, 1 / chair.squareness) / 2;
  const Point hip(corner * chair.width - 1.2 * leg, under + chair.cushion / 2,
                  corner * chair.depth - 1.2 * leg);
  const Point foot(hip.x() + 0.7 * chair.splay, 0, hip.z() + chair.splay);
  for (const Point& side : {Point(1, 1, 1), Point(-1, 1, 1), Point(1, 1, -1), Point(-1, 1, -1)}) {
    add_bar(mesh, foot.cwiseProduct(side), hip.cwiseProduct(side), {1.1 * leg, 1.1 * leg}, 0.75,
            2.5);
  }
  const double lean = chair.recline * std::numbers::pi / 180;
  const Point rise = chair.back * Point(0, std::cos(lean), -std::sin(lean));
  const double thickness = 0.75 * seat / (2 * corner * chair.width * rise.y());
  const Point root(0, hip.y(), thickness / 2 - 0.47 * chair.depth);
  add_bar(mesh, root, root + rise, {1.04 * corner * chair.width, thickness / 2}, 0.94, 8);
  return mesh;
}

}  // namespace

std::vector<viewer::Source<Shape>> sample_chairs(int first) {
  std::vector<viewer::Source<Shape>> sources;
  sources.reserve(chairs.size());
  for (const Chair& chair : chairs)
    sources.emplace_back("", chair.name, [&chair] { return Shape(build(chair)); });
  std::rotate(sources.begin(), sources.begin() + first - 1, sources.begin() + first);
  return sources;
}

}  // namespace ot::demo
