#pragma once

#include "ot/geometry/voxelize.hpp"

namespace ot::test {

/// How far a vertex of one mesh gets from the other mesh. Where a mesh crosses itself, the vertices
/// that are buried in it do not count.
inline double furthest_from(const Mesh& from, const Mesh& to) {
  const MeshSolid own(from);
  const MeshSolid other(to);
  const double nudge = 1e-5 * own.bounds().diagonal().norm();
  double most = 0;
  for (const Point& vertex : from.vertices) {
    const double distance = other.distance(vertex);
    bool buried = false;
    for (int k = 0; k < 6 && distance > most; ++k)
      buried |= own.winding(vertex + (k < 3 ? nudge : -nudge) * Point::Unit(k % 3)) > 1.5;
    if (!buried) most = std::max(most, distance);
  }
  return most;
}

/// As a share of the first one's bounding diagonal.
inline double hausdorff(const Mesh& a, const Mesh& b) {
  return std::max(furthest_from(a, b), furthest_from(b, a)) / a.bounds().diagonal().norm();
}

}  // namespace ot::test
