#include "semidiscrete/site_tree.hpp"

#include <oneapi/tbb/parallel_invoke.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <bit>

#include "core/parallel.hpp"

namespace ot::semidiscrete {
namespace {

constexpr double unreachable = 1e200;

struct Numbered {
  Point place;
  int number;
};

void kd_sort(std::span<Numbered> points) {
  if (points.size() < 2) return;
  Box box;
  for (const Numbered& point : points) box.extend(point.place);
  int axis = 0;
  box.sizes().maxCoeff(&axis);
  const std::size_t half = std::bit_floor(points.size() - 1);
  std::ranges::nth_element(
      points, points.begin() + static_cast<Index>(half), {},
      [axis](const Numbered& point) { return std::pair(point.place[axis], point.number); });
  const auto left = [&] { kd_sort(points.first(half)); };
  const auto right = [&] { kd_sort(points.subspan(half)); };
  if (points.size() > 2048) return tbb::parallel_invoke(left, right);
  left();
  right();
}

/// Least squares on a sample of the sites: the slopes, and with N = 2D + 1 also a change of `bend`.
template <int D, int N>
Vec<D> fit(std::span<const Point> sites, std::span<const double> heights, const Bounds<D>& box,
           Vec<D>& bend) {
  const Vec<D> centre = box.center();
  const Vec<D> unit = (box.sizes() / 2).cwiseMax(1e-100).cwiseInverse();
  Eigen::Matrix<double, N, N> normal = 1e-9 * Eigen::Matrix<double, N, N>::Identity();
  Vec<N> right = Vec<N>::Zero();
  for (std::size_t k = 0; k < sites.size(); k += 1 + sites.size() / 32) {
    const Vec<D> offset = sites[k].head<D>() - centre;
    Vec<N> terms = Vec<N>::Ones();
    terms.template head<D>() = offset.cwiseProduct(unit);
    if constexpr (N > D + 1) terms.template tail<D>() = offset.cwiseProduct(unit).cwiseAbs2();
    normal += terms * terms.transpose();
    right += terms * (heights[k] - heights[0] - bend.dot(offset.cwiseAbs2()));
  }
  const Vec<N> found = normal.llt().solve(right);
  if constexpr (N > D + 1) {
    bend = (bend + found.template tail<D>().cwiseProduct(unit.cwiseAbs2()))
               .cwiseMax(1e-6)
               .cwiseMin(1e6);
  }
  return found.template head<D>().cwiseProduct(unit);
}

/// A node of few sites keeps the bend that it is given, which is its parent's.
template <int D>
void set_node(std::span<const Point> sites, std::span<const double> heights, Vec<D> bend,
              SiteTree::Block& block, int lane) {
  Bounds<D> box;
  for (const Point& site : sites) box.extend(site.head<D>());
  const Vec<D> centre = box.center();
  const Vec<D> slope = sites.size() < 32 ? fit<D, D + 1>(sites, heights, box, bend)
                                         : fit<D, 2 * D + 1>(sites, heights, box, bend);
  double floor = HUGE_VAL;
  for (std::size_t k = 0; k < sites.size(); ++k) {
    const Vec<D> offset = sites[k].head<D>() - centre;
    floor = std::min(floor, heights[k] - (slope + bend.cwiseProduct(offset)).dot(offset));
  }
  block.floor[lane] =
      floor - 1e-15 * (1 + std::abs(floor) + slope.cwiseAbs().dot(box.sizes()) + centre.norm());
  for (int k = 0; k < D; ++k) {
    SiteTree::Block::Axis& axis = block.axes[k];
    axis.centre[lane] = centre[k];
    axis.half[lane] = std::max(box.max()[k] - centre[k], centre[k] - box.min()[k]);
    axis.slope[lane] = slope[k];
    axis.bend[lane] = bend[k];
    axis.reach[lane] = 0.5 / bend[k];
  }
}

}  // namespace

std::vector<int> kd_order(std::span<const Point> points) {
  std::vector<Numbered> numbered(points.size());
  for (int k = 0; k < std::ssize(points); ++k) numbered[k] = {points[k], k};
  kd_sort(numbered);
  std::vector<int> order(points.size());
  std::ranges::transform(numbered, order.begin(), &Numbered::number);
  return order;
}

void SiteTree::build(std::span<const Point> sites, std::span<const double> heights, int dimension) {
  const auto groups = [](std::size_t count) { return (count + fan_out - 1) / fan_out; };
  leaves.resize(groups(sites.size()));
  leaves.back() = {};
  leaves.back().height.fill(unreachable);
  parallel_for(static_cast<int>(sites.size()), 8192, [&](int site) {
    Leaf& leaf = leaves[site / fan_out];
    leaf.height[site % fan_out] = heights[site];
    for (int k = 0; k < 3; ++k) leaf.place[k][site % fan_out] = sites[site][k];
  });
  int depth = 0;
  for (std::size_t nodes = leaves.size(); depth == 0 || nodes > 1; nodes = groups(nodes)) {
    if (depth == std::ssize(levels)) levels.emplace_back();
    levels[depth].resize(groups(nodes));
    levels[depth].back() = {};
    levels[depth++].back().floor.fill(unreachable);
  }
  levels.resize(depth);
  for (int level = depth - 1; level >= 0; --level) {
    const std::size_t span = std::size_t{fan_out} << 3 * level;
    const int nodes = static_cast<int>((sites.size() + span - 1) / span);
    parallel_for(nodes, static_cast<int>(1 + 1024 / span), [&](int node) {
      Point bend = Point::Ones();
      for (int k = 0; k < dimension && level + 1 < depth; ++k)
        bend[k] =
            levels[level + 1][node / fan_out / fan_out].axes[k].bend[node / fan_out % fan_out];
      const std::size_t count = std::min(span, sites.size() - node * span);
      const auto some = sites.subspan(node * span, count);
      const auto their = heights.subspan(node * span, count);
      Block& block = levels[level][node / fan_out];
      if (dimension == 2) return set_node<2>(some, their, bend.head<2>(), block, node % fan_out);
      set_node<3>(some, their, bend, block, node % fan_out);
    });
  }
}

std::pair<int, double> SiteTree::owner(const Point& point) const {
  std::pair best{0, unreachable / 2};
  find_owner(point, static_cast<int>(levels.size()) - 1, 0, best);
  return best;
}

void SiteTree::find_owner(const Point& point, int level, int block,
                          std::pair<int, double>& best) const {
  if (level < 0) {
    for (int site = fan_out * block; site < fan_out * (block + 1); ++site) {
      const double value = height(site) - 2 * point.dot(place<3>(site));
      if (value < best.second) best = {site, value};
    }
    return;
  }
  Lanes bounds = levels[level][block].floor;
  for (int k = 0; k < 3; ++k) {
    const Block::Axis& axis = levels[level][block].axes[k];
    for (int lane = 0; lane < fan_out; ++lane) {
      const double pull = 2 * point[k] - axis.slope[lane];
      const double t = std::clamp(pull * axis.reach[lane], -axis.half[lane], axis.half[lane]);
      bounds[lane] += (axis.bend[lane] * t - pull) * t - 2 * point[k] * axis.centre[lane];
    }
  }
  for (auto least = std::ranges::min_element(bounds); *least < best.second;
       least = std::ranges::min_element(bounds)) {
    *least = HUGE_VAL;
    find_owner(point, level - 1, fan_out * block + static_cast<int>(least - bounds.begin()), best);
  }
}

}  // namespace ot::semidiscrete
