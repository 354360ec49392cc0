// PointTree::search, compiled for each SIMD target.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "discrete/point_tree.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "discrete/point_search.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "core/simd_mask.hpp"

HWY_BEFORE_NAMESPACE();
namespace ot::discrete::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, PointTree::fan_out>;
using Doubles = hn::Vec<Tag>;
constexpr Tag tag;
constexpr int leaf_size = PointTree::leaf_size;
constexpr int fan_out = PointTree::fan_out;

HWY_INLINE unsigned lanes_below(Doubles values, double limit) {
  return simd::HWY_NAMESPACE::bits_of(tag, hn::Lt(values, hn::Set(tag, limit)));
}

/// `fixed_dimension` is 0 where the dimension is known only at run time.
template <Cost cost, int fixed_dimension>
struct Search {
  const PointTree& tree;
  const double* query;
  int node;
  Shortlists& lists;
  const double& limit = lists.limits()[node];

  [[nodiscard]] HWY_INLINE int dimension() const {
    return fixed_dimension > 0 ? fixed_dimension : tree.dimension();
  }

  /// Adds one axis to a squared or city-block distance.
  static HWY_INLINE Doubles accumulate(Doubles offset, Doubles sum) {
    if constexpr (cost == Cost::cityblock) return hn::Add(sum, hn::Abs(offset));
    return hn::MulAdd(offset, offset, sum);
  }

  HWY_INLINE Doubles point_costs(const double* lane) const {
    Doubles apart = hn::Zero(tag);
    Doubles together = hn::Zero(tag);
    for (int k = 0; k < dimension(); ++k) {
      const Doubles y = hn::LoadU(tag, lane + (1 + k) * leaf_size);
      const Doubles x = hn::Set(tag, query[k]);
      apart = accumulate(hn::Sub(y, x), apart);
      if constexpr (is_spherical(cost)) together = accumulate(hn::Add(y, x), together);
    }
    if constexpr (cost == Cost::euclidean) return hn::Sqrt(apart);
    if constexpr (is_spherical(cost)) {
      const Doubles ratio = hn::Div(apart, hn::Max(together, hn::Set(tag, 1e-100)));
      const Doubles half = hn::Atan(tag, hn::Sqrt(ratio));
      const Doubles angle = hn::Add(half, half);
      return cost == Cost::geodesic ? angle : hn::Mul(angle, angle);
    }
    return apart;
  }

  HWY_INLINE Doubles cell_bounds(const double* lane) const {
    const auto row = [&](int k, int field)
                         HWY_ATTR { return hn::LoadU(tag, lane + (field + 3 * k) * fan_out); };
    const auto offset = [&](int k) HWY_ATTR { return hn::Sub(row(k, 1), hn::Set(tag, query[k])); };
    Doubles height = hn::Zero(tag);
    for (int k = 0; k < dimension(); ++k) height = accumulate(offset(k), height);

    // The tangent plane has `height` at the centre, and the gradient `gain` × offset.
    const Doubles one = hn::Set(tag, 1);
    const Doubles two = hn::Set(tag, 2);
    Doubles gain = two;
    if constexpr (cost == Cost::euclidean || is_spherical(cost)) {
      height = hn::Sqrt(height);
      gain = hn::IfThenElseZero(hn::Gt(height, hn::Set(tag, 1e-150)), hn::Div(one, height));
    }
    if constexpr (is_spherical(cost)) {
      // The angle is convex in the chord. Its tangent is taken short of the antipode's pole.
      const Doubles chord = hn::Min(height, hn::Set(tag, 1.99));
      const Doubles sine = hn::Div(chord, two);
      Doubles value = hn::Mul(two, hn::Asin(tag, sine));
      Doubles rate = hn::Div(one, hn::Sqrt(hn::NegMulAdd(sine, sine, one)));
      if constexpr (cost == Cost::sqgeodesic) {
        rate = hn::Mul(rate, hn::Add(value, value));
        value = hn::Mul(value, value);
      }
      height = hn::MulAdd(rate, hn::Sub(height, chord), value);
      gain = hn::Mul(gain, rate);
    }

    Doubles bound = hn::Add(height, hn::LoadU(tag, lane));
    for (int k = 0; k < dimension(); ++k) {
      const Doubles gradient =
          cost == Cost::cityblock ? hn::CopySign(one, offset(k)) : hn::Mul(gain, offset(k));
      bound = hn::NegMulAdd(hn::Abs(hn::Add(gradient, row(k, 3))), row(k, 2), bound);
    }
    return bound;
  }

  HWY_INLINE void visit_leaf(int index) const {
    const double* leaf = tree.leaf(index);
    std::array<double, leaf_size> costs;
    unsigned hits = 0;
    for (std::size_t i = 0; i < leaf_size; i += hn::Lanes(tag)) {
      const Doubles costs_here = point_costs(leaf + i);
      hn::StoreU(costs_here, tag, &costs[i]);
      hits |= lanes_below(hn::Sub(costs_here, hn::LoadU(tag, leaf + i)), limit) << i;
    }
    for (; hits != 0; hits &= hits - 1) {
      const int i = std::countr_zero(hits);
      lists.offer(node, {costs[i] - leaf[i], costs[i], tree.leaf_start(index) + i});
    }
  }

  /// Visits the cells of one block of a layer, the most promising first.
  void visit_block(int depth, int index) const {
    const PointTree::Layer& layer = tree.layers()[depth];
    const double* block = &layer.blocks[index * tree.block_size()];
    std::array<double, fan_out> bounds;
    unsigned open = 0;
    for (std::size_t i = 0; i < fan_out; i += hn::Lanes(tag)) {
      const Doubles bounds_here = cell_bounds(block + i);
      hn::StoreU(bounds_here, tag, &bounds[i]);
      open |= lanes_below(bounds_here, limit) << i;
    }
    open &= (1U << std::min(fan_out, 1 << layer.depth)) - 1;
    while (open != 0) {
      int best = std::countr_zero(open);
      for (unsigned rest = open & (open - 1); rest != 0; rest &= rest - 1) {
        const int i = std::countr_zero(rest);
        best = bounds[i] < bounds[best] ? i : best;
      }
      if (bounds[best] >= limit) return;
      open &= ~(1U << best);
      if (depth == 0) {
        visit_leaf(index * fan_out + best);
      } else {
        visit_block(depth - 1, index * fan_out + best);
      }
    }
  }

  void run() const {
    if (tree.layers().empty()) return visit_leaf(0);
    visit_block(static_cast<int>(tree.layers().size()) - 1, 0);
  }
};

template <Cost cost>
void search_with(const PointTree& tree, const double* query, int node, Shortlists& lists) {
  if (tree.dimension() == 2) return Search<cost, 2>{tree, query, node, lists}.run();
  if (tree.dimension() == 3) return Search<cost, 3>{tree, query, node, lists}.run();
  Search<cost, 0>{tree, query, node, lists}.run();
}

}  // namespace

void search_tree(const PointTree& tree, Cost cost, const double* query, int node,
                 Shortlists& lists) {
  switch (cost) {
    case Cost::sqeuclidean:
      return search_with<Cost::sqeuclidean>(tree, query, node, lists);
    case Cost::euclidean:
      return search_with<Cost::euclidean>(tree, query, node, lists);
    case Cost::cityblock:
      return search_with<Cost::cityblock>(tree, query, node, lists);
    case Cost::geodesic:
      return search_with<Cost::geodesic>(tree, query, node, lists);
    case Cost::sqgeodesic:
      return search_with<Cost::sqgeodesic>(tree, query, node, lists);
  }
}

}  // namespace ot::discrete::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ot::discrete {

HWY_EXPORT(search_tree);

void PointTree::search(const double* query, int node, Shortlists& lists) const {
  HWY_DYNAMIC_DISPATCH(search_tree)(*this, cost_, query, node, lists);
}

}  // namespace ot::discrete
#endif
