#pragma once

// Convex polygons and polyhedra that are cut down by one plane at a time.

#include <array>
#include <span>
#include <vector>

#include "ot/core/mesh.hpp"

namespace ot::semidiscrete {

template <int D>
using Vec = Eigen::Matrix<double, D, 1>;
template <int D>
using Bounds = Eigen::AlignedBox<double, D>;

/// With z = 0 in the plane.
template <int D>
Point to_point(const Vec<D>& place) {
  Point point = Point::Zero();
  point.head<D>() = place;
  return point;
}

/// Both kinds start as a box, whose facets have the labels 0 to 2D − 1. `clip` keeps
/// normal · x ≤ offset, and tells whether that cut anything: it does nothing unless a vertex is
/// more than `slack` beyond. `for_facets` calls visit(label, corners), with the corners
/// anticlockwise as seen from outside.
template <int D>
class ConvexCell;

template <>
class ConvexCell<2> {
 public:
  void reset(const Bounds<2>& box);
  bool clip(const Vec<2>& normal, double offset, int label, double slack = 0);
  void assign(const ConvexCell& other);

  [[nodiscard]] std::span<const Vec<2>> vertices() const { return {points_.data(), size_}; }

  template <class Visit>
  void for_facets(const Visit& visit) const {
    for (std::size_t k = 0; k < size_; ++k) {
      const std::array ends{points_[k], points_[k + 1 < size_ ? k + 1 : 0]};
      visit(labels_[k], std::span<const Vec<2>>(ends));
    }
  }

 private:
  void reserve(std::size_t count);

  std::size_t size_ = 0;
  std::vector<Vec<2>> points_;
  std::vector<int> labels_;  ///< Of the edge that leaves each vertex.
  std::vector<Vec<2>> next_points_;
  std::vector<int> next_labels_;
  std::vector<double> heights_;
};

/// Three edges meet at each vertex. A cut changes the graph by the signs of the vertices alone, so
/// it stays closed however rounding decides them.
template <>
class ConvexCell<3> {
 public:
  void reset(const Bounds<3>& box);
  bool clip(const Vec<3>& normal, double offset, int label, double slack = 0);
  void assign(const ConvexCell& other);

  [[nodiscard]] std::span<const Vec<3>> vertices() const { return {points_.data(), size_}; }

  /// Calls visit(label, the numbers of its vertices) for each facet.
  template <class Visit>
  void for_rings(const Visit& visit) const {
    std::fill_n(seen_.begin(), 4 * size_, 0);
    for (int vertex = 0; vertex < static_cast<int>(size_); ++vertex) {
      for (int start = 4 * vertex; start < 4 * vertex + 3; ++start) {
        if (seen_[start] != 0) continue;
        std::size_t count = 0;
        int edge = start;
        do {
          seen_[edge] = 1;
          ring_[count++] = edge / 4;
          edge = turn(edges_[edge].twin);
        } while (edge != start);
        visit(edges_[start].label, std::span<const int>(ring_.data(), count));
      }
    }
  }

  template <class Visit>
  void for_facets(const Visit& visit) const {
    for_rings([&](int label, std::span<const int> ring) {
      for (std::size_t k = 0; k < ring.size(); ++k) corners_[k] = points_[ring[k]];
      visit(label, std::span<const Vec<3>>(corners_.data(), ring.size()));
    });
  }

 private:
  /// Edge k of a vertex is number 4 × vertex + k, and leads away from it.
  struct Edge {
    int twin;
    int label;  ///< Of the facet on its left.
  };
  /// The next edge of the same vertex.
  static int turn(int edge) { return edge + 1 - 3 * (edge >> 1 & 1); }
  void reserve(std::size_t count);

  std::size_t size_ = 0;
  std::vector<Vec<3>> points_;
  std::vector<Edge> edges_;
  std::vector<double> heights_;
  std::vector<int> lost_;
  std::vector<int> crossing_;
  mutable std::vector<int> seen_;
  mutable std::vector<int> ring_;
  mutable std::vector<Vec<3>> corners_;
};

}  // namespace ot::semidiscrete
