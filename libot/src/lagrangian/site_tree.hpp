#pragma once

#include <vector>

#include "ot/lagrangian/sites.hpp"

namespace ot::lagrangian {

/// Points in leaves of a fixed size, which are worked on whole. Leaves are filled up with far
/// points.
class SiteTree {
 public:
  static constexpr int leaf_size = 16;
  using Leaf = Eigen::Array<float, leaf_size, 1>;
  /// Of a particle, in widths.
  static constexpr float reach = 3.3F;

  SiteTree(const Matrix& points, Space space);

  /// Calls visit(leaf, squared distances in units of `radius`) for the leaves within `radius`.
  template <class Visit>
  void for_leaves(const double* centre, double radius, const Visit& visit) const {
    Eigen::Array<float, Eigen::Dynamic, 1, 0, most_columns, 1> at;
    at.setZero(4 * quads_);
    for (int k = 0; k < columns_; ++k) at[k] = static_cast<float>((centre[k] - origin_[k]) / unit_);
    const auto limit = static_cast<float>(radius * radius / (unit_ * unit_));
    const float inverse = 1 / limit;
    for (int node = 0; node < std::ssize(nodes_);) {
      const Eigen::Array4f* box = &boxes_[std::size_t{2} * quads_ * node];
      Eigen::Array4f gaps = Eigen::Array4f::Zero();
      for (int q = 0; q < quads_; ++q, box += 2) {
        const Eigen::Array4f place = at.segment<4>(4 * q);
        gaps += (box[0] - place).max(place - box[1]).max(0).square();
      }
      const auto [next, leaf] = nodes_[node];
      if (gaps.sum() >= limit) {
        node = next;
        continue;
      }
      ++node;
      if (leaf < 0) continue;
      const Leaf* coordinates = &coordinates_[static_cast<std::size_t>(leaf) * columns_];
      Leaf squares = (coordinates[0] - at[0]).square();
      for (int k = 1; k < columns_; ++k) squares += (coordinates[k] - at[k]).square();
      visit(leaf, Leaf(squares * inverse));
    }
  }

  /// A Gaussian that is lowered to end at 0, of squared distances in units of its reach.
  static Leaf bell(const Leaf& squares) {
    const Leaf x = squares.min(1) * (reach * reach / 64);
    Leaf power = 1 - x + x * x / 2;
    for (int k = 0; k < 5; ++k) power *= power;
    return (power - rim).max(0);
  }

  /// What `bell` is multiplied by for an integral of 1.
  [[nodiscard]] double height(double width) const;

  [[nodiscard]] int leaves() const { return static_cast<int>(order_.size()) / leaf_size; }
  [[nodiscard]] std::vector<Leaf> to_leaves(const Vector& values) const;
  [[nodiscard]] Vector from_leaves(const std::vector<Leaf>& leaves) const;

  static constexpr int most_columns = 64;

 private:
  static constexpr float rim = 0.00445F;
  struct Node {
    int next;  ///< The node after this one's subtree.
    int leaf;  ///< Or −1.
  };

  void build(const Matrix& scaled, int first, int count);

  Space space_;
  int columns_;
  int quads_;
  Index size_;
  Eigen::RowVectorXd origin_;
  double unit_;
  double integral_;  ///< Of `bell` with a width of 1.
  std::vector<int> order_;
  std::vector<Node> nodes_;            ///< Depth first.
  std::vector<Eigen::Array4f> boxes_;  ///< Low and high, for each four columns of each node.
  std::vector<Leaf> coordinates_;      ///< For each column of each leaf.
};

}  // namespace ot::lagrangian
