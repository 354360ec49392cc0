#pragma once

#include <Eigen/Geometry>
#include <array>
#include <vector>

namespace ot {

using Point = Eigen::Vector3d;
using Box = Eigen::AlignedBox3d;

/// Triangles, which may have holes between them, cross each other and form many parts.
struct Mesh {
  using Triangle = std::array<int, 3>;

  std::vector<Point> vertices;
  std::vector<Triangle> triangles;  ///< Anticlockwise, seen from outside.

  /// Twice the triangle's area, along its normal.
  [[nodiscard]] Point area_vector(const Triangle& corners) const {
    const Point& first = vertices[corners[0]];
    return (vertices[corners[1]] - first).cross(vertices[corners[2]] - first);
  }

  /// Of the vertices that triangles use.
  [[nodiscard]] Box bounds() const {
    Box box;
    for (const Triangle& corners : triangles) {
      for (const int corner : corners) box.extend(vertices[corner]);
    }
    return box;
  }
};

}  // namespace ot
