#pragma once

// Sites with heights. Site p of height h = |p|² − w owns the points x where h − 2 p · x is least.

#include <span>
#include <vector>

#include "semidiscrete/measure.hpp"

namespace ot::semidiscrete {

/// An order in which each run of 2ᵏ points that starts at a multiple of 2ᵏ is a cell of a k-d tree.
/// Points that coincide keep their order.
std::vector<int> kd_order(std::span<const Point> points);

/// Finds the sites that cut a cell. Each node keeps a paraboloid that lies below the heights of its
/// sites, so it prunes as well when cells are far from their sites, or stretched, as when not.
class SiteTree {
 public:
  static constexpr int fan_out = 8;
  using Lanes = std::array<double, fan_out>;

  /// Eight sites. One that is not there is infinitely high.
  struct Leaf {
    Lanes height;
    std::array<Lanes, 3> place;
  };

  /// Eight nodes. At t from a centre, heights are at least floor + Σ (slope + bend × t) × t.
  struct Block {
    Lanes floor;
    struct Axis {
      Lanes centre, half, slope, bend, reach;  // reach = 1 / (2 × bend)
    };
    std::array<Axis, 3> axes;
  };

  /// Any order of the sites is right, and `kd_order` is fast.
  void build(std::span<const Point> sites, std::span<const double> heights, int dimension);

  /// Cuts the cell of `site` by one other site.
  template <int D>
  void cut(WalledCell<D>& cell, int site, int other) const {
    const Vec<D> way = place<D>(other) - place<D>(site);
    const double rise = height(other) - height(site);
    if (way.isZero(0) && rise == 0) return cell.cut(way, other < site ? -1 : 1, other);
    cell.cut(way, rise / 2, other);
  }

  /// Cuts it by every site that reaches it.
  void cut_by_all(WalledCell<2>& cell, int site) const;
  void cut_by_all(WalledCell<3>& cell, int site) const;

  /// The site that owns a point, and its value there.
  [[nodiscard]] std::pair<int, double> owner(const Point& point) const;

  template <int D>
  [[nodiscard]] Vec<D> place(int site) const {
    Vec<D> point;
    for (int k = 0; k < D; ++k) point[k] = leaves[site / fan_out].place[k][site % fan_out];
    return point;
  }
  [[nodiscard]] double height(int site) const {
    return leaves[site / fan_out].height[site % fan_out];
  }

  std::vector<Leaf> leaves;
  /// The nodes of level 0 are the leaves, and the last level is one block.
  std::vector<std::vector<Block>> levels;

 private:
  void find_owner(const Point& point, int level, int block, std::pair<int, double>& best) const;
};

}  // namespace ot::semidiscrete
