#pragma once

#include <cmath>
#include <map>
#include <numbers>

#include "ot/core/mesh.hpp"

namespace ot::test {

inline Mesh box_mesh(const Point& low, const Point& high) {
  Mesh mesh;
  for (int k = 0; k < 8; ++k) mesh.vertices.push_back(Box(low, high).corner(Box::CornerType(k)));
  for (const auto& [a, b, c, d] : {std::array{0, 2, 3, 1},
                                   {4, 5, 7, 6},
                                   {0, 1, 5, 4},
                                   {2, 6, 7, 3},
                                   {0, 4, 6, 2},
                                   {1, 3, 7, 5}}) {
    mesh.triangles.push_back({a, b, c});
    mesh.triangles.push_back({a, c, d});
  }
  return mesh;
}

/// Of radius 1, in bands from +y to −y. The vertices of each pole coincide.
inline Mesh sphere_mesh(int bands) {
  Mesh mesh;
  const int around = 2 * bands;
  for (int band = 0; band <= bands; ++band) {
    for (int k = 0; k < around; ++k) {
      const double down = std::numbers::pi * band / bands;
      const double turn = std::numbers::pi * k / bands;
      const double radius = band % bands == 0 ? 0 : std::sin(down);
      mesh.vertices.emplace_back(radius * std::sin(turn), std::cos(down), radius * std::cos(turn));
      if (band == bands) continue;
      const int a = band * around + k;
      const int b = band * around + (k + 1) % around;
      mesh.triangles.push_back({a, a + around, b + around});
      mesh.triangles.push_back({a, b + around, b});
    }
  }
  return mesh;
}

/// About the y axis, with a ring of radius 1.
inline Mesh torus_mesh(double tube, int bands) {
  Mesh mesh;
  const int around = 2 * bands;
  const auto number = [&](int band, int k) { return band % bands * around + k % around; };
  for (int band = 0; band < bands; ++band) {
    for (int k = 0; k < around; ++k) {
      const double roll = 2 * std::numbers::pi * band / bands;
      const double turn = std::numbers::pi * k / bands;
      const double radius = 1 + tube * std::sin(roll);
      mesh.vertices.emplace_back(radius * std::sin(turn), tube * std::cos(roll),
                                 radius * std::cos(turn));
      mesh.triangles.push_back({number(band, k), number(band + 1, k), number(band + 1, k + 1)});
      mesh.triangles.push_back({number(band, k), number(band + 1, k + 1), number(band, k + 1)});
    }
  }
  return mesh;
}

inline Mesh joined(Mesh mesh, const Mesh& other) {
  const int first = static_cast<int>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), other.vertices.begin(), other.vertices.end());
  for (const auto& [a, b, c] : other.triangles)
    mesh.triangles.push_back({first + a, first + b, first + c});
  return mesh;
}

inline Mesh moved(Mesh mesh, const Eigen::Affine3d& placement) {
  for (Point& vertex : mesh.vertices) vertex = placement * vertex;
  return mesh;
}

/// A top on four legs, with y up.
inline Mesh table_mesh(double width, double height, double depth) {
  const double leg = std::sqrt(0.006 * width * depth / height);
  Mesh mesh = box_mesh({-width / 2, height, -depth / 2}, {width / 2, height + 0.12, depth / 2});
  for (const Point& side : {Point(1, 0, 1), Point(-1, 0, 1), Point(1, 0, -1), Point(-1, 0, -1)}) {
    const Point foot = side.cwiseProduct(Point(width / 2 - leg, 0, depth / 2 - leg));
    mesh = joined(mesh, box_mesh(foot - Point(leg, 0, leg), foot + Point(leg, height + 0.05, leg)));
  }
  return mesh;
}

inline double volume_of(const Mesh& mesh) {
  double volume = 0;
  for (const Mesh::Triangle& t : mesh.triangles)
    volume += mesh.area_vector(t).dot(mesh.vertices[t[0]] - mesh.vertices[0]) / 6;
  return volume;
}

/// Whether each edge is run once each way, and the triangles at each vertex form one fan.
inline bool is_closed_manifold(const Mesh& mesh) {
  std::map<std::pair<int, int>, int> third;
  std::map<int, int> degrees;
  for (const Mesh::Triangle& t : mesh.triangles) {
    for (int k = 0; k < 3; ++k) {
      if (!third.emplace(std::pair(t[k], t[(k + 1) % 3]), t[(k + 2) % 3]).second) return false;
      ++degrees[t[k]];
    }
  }
  for (const auto& [edge, next] : third) {
    if (!third.contains({edge.second, edge.first})) return false;
  }
  for (const auto& [vertex, count] : degrees) {
    const int start = third.lower_bound({vertex, -1})->first.second;
    int steps = 1;
    for (int at = third.at({vertex, start}); at != start; at = third.at({vertex, at})) ++steps;
    if (steps != count) return false;
  }
  return !third.empty();
}

/// Of a closed surface in one piece.
inline int genus_of(const Mesh& mesh) {
  return static_cast<int>(2 - std::ssize(mesh.vertices) + std::ssize(mesh.triangles) / 2) / 2;
}

}  // namespace ot::test
