#pragma once

#include <optional>

#include "ot/core/mesh.hpp"

namespace ot::geometry {

/// Nested boxes of triangles, for winding numbers and nearest points.
class TriangleTree {
 public:
  explicit TriangleTree(const Mesh& mesh);

  [[nodiscard]] const Box& bounds() const { return nodes_[0].box; }
  [[nodiscard]] const std::vector<std::array<Point, 3>>& triangles() const { return triangles_; }

  /// The solid angle of the triangles over 4π. It is exact unless the mesh has many open edges.
  [[nodiscard]] double winding(const Point& point) const;

  struct Nearest {
    double distance;
    Point point;
  };
  /// If no triangle is within `limit`, the distance is `limit` and the point means nothing.
  [[nodiscard]] Nearest nearest(const Point& point, double limit) const;

 private:
  using Corners = std::array<Point, 3>;
  struct Node {
    Box box;
    Point centre;
    double far_squared;      ///< From here on, the expansion about `centre` serves.
    Point area;              ///< Σ area × normal
    Eigen::Matrix3d moment;  ///< Σ area × normal × (centroid − centre)ᵀ
    int first;
    int count;
    int next;  ///< The node after this one's subtree. A leaf's is the one right after it.
  };

  void build(int first, int count);
  [[nodiscard]] double winding_by_ray(const Point& point) const;
  [[nodiscard]] double winding_by_expansion(const Point& point) const;

  std::vector<Corners> triangles_;
  std::vector<Node> nodes_;  ///< Depth first.
  /// The edges that no other triangle takes back, unless there are many.
  std::optional<std::vector<std::array<Point, 2>>> rim_;
};

}  // namespace ot::geometry
