// The search for the sites that cut a cell, eight nodes or sites at a time.

#include <bit>

#include "semidiscrete/site_tree.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "semidiscrete/site_search.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "core/simd_mask.hpp"

HWY_BEFORE_NAMESPACE();
namespace ot::semidiscrete::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using simd::HWY_NAMESPACE::bits_of;
constexpr int fan_out = SiteTree::fan_out;
constexpr hn::CappedTag<double, fan_out> tag;
constexpr hn::RebindToUnsigned<decltype(tag)> words;
using Pack = hn::Vec<decltype(tag)>;

template <int D>
class Search {
 public:
  Search(const SiteTree& tree, WalledCell<D>& cell, int site)
      : tree_(tree),
        cell_(cell),
        site_(site),
        place_(tree.place<D>(site)),
        height_(tree.height(site)) {}

  /// From the site's own leaf outwards, so that the cell is small when far nodes are tried.
  void run() {
    int node = site_ / fan_out;
    search_leaf(node, 1U << site_ % fan_out, every);
    for (int level = 0; level < std::ssize(tree_.levels); ++level, node /= fan_out)
      search_block(level, node / fan_out, 1U << node % fan_out, every);
  }

 private:
  /// Bit k stands for the vertices k, k + 64 and so on.
  using Vertices = std::uint64_t;
  static constexpr Vertices every = ~Vertices{0};

  template <class Visit>
  HWY_INLINE void for_vertices(Vertices some, const Visit& visit) const {
    const std::span<const Vec<D>> all = cell_.shape.vertices();
    if (some == every || all.size() > 64) {
      for (std::size_t k = 0; k < all.size(); ++k) visit(all[k], Vertices{1} << k % 64);
    } else {
      for (; some != 0; some &= some - 1) visit(all[std::countr_zero(some)], some & -some);
    }
  }

  static Pack load(const SiteTree::Lanes& lanes, std::size_t at) {
    return hn::LoadU(tag, &lanes[at]);
  }

  /// Takes from `lanes` the one of least distance.
  static int take_nearest(unsigned& lanes, const SiteTree::Lanes& distances) {
    int best = std::countr_zero(lanes);
    for (unsigned rest = lanes & (lanes - 1); rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      best = distances[lane] < distances[best] ? lane : best;
    }
    lanes &= ~(1U << best);
    return best;
  }

  void search_leaf(int index, unsigned done, Vertices some) {
    const SiteTree::Leaf& leaf = tree_.leaves[index];
    SiteTree::Lanes distances;
    unsigned lanes = 0;
    for (std::size_t at = 0; at < fan_out; at += hn::Lanes(tag)) {
      Pack way[D];
      Pack distance = hn::Zero(tag);
      for (int k = 0; k < D; ++k) {
        way[k] = hn::Sub(load(leaf.place[k], at), hn::Set(tag, place_[k]));
        distance = hn::Add(distance, hn::Abs(way[k]));
      }
      Pack furthest = hn::Set(tag, -HUGE_VAL);
      for_vertices(some, [&](const Vec<D>& vertex, Vertices) HWY_ATTR {
        Pack along = hn::Mul(way[0], hn::Set(tag, vertex[0]));
        for (int k = 1; k < D; ++k) along = hn::MulAdd(way[k], hn::Set(tag, vertex[k]), along);
        furthest = hn::Max(furthest, along);
      });
      const Pack offset =
          hn::Mul(hn::Sub(load(leaf.height, at), hn::Set(tag, height_)), hn::Set(tag, 0.5));
      const Pack limit = hn::MulAdd(distance, hn::Set(tag, WalledCell<D>::touching), offset);
      lanes |= bits_of(tag, hn::Ge(furthest, limit)) << at;
      hn::StoreU(distance, tag, &distances[at]);
    }
    for (lanes &= ~done; lanes != 0;)
      tree_.cut(cell_, site_, fan_out * index + take_nearest(lanes, distances));
  }

  /// Only the vertices that a node may cut are tried on its children, while the cell stays as it
  /// is.
  void search_block(int level, int index, unsigned done, Vertices some) {
    std::array<Vertices, fan_out> threatened;
    const SiteTree::Block& block = tree_.levels[level][index];
    SiteTree::Lanes distances;
    unsigned lanes = 0;
    for (std::size_t at = 0; at < fan_out; at += hn::Lanes(tag)) {
      Pack way[D];
      Pack distance = hn::Zero(tag);
      for (int k = 0; k < D; ++k) {
        way[k] = hn::Sub(load(block.axes[k].centre, at), hn::Set(tag, place_[k]));
        distance = hn::MulAdd(way[k], way[k], distance);
      }
      const Pack start = hn::Sub(hn::Set(tag, height_), load(block.floor, at));
      auto hits = hn::Zero(words);
      for_vertices(some, [&](const Vec<D>& vertex, Vertices bit) HWY_ATTR {
        Pack gain = start;
        for (int k = 0; k < D; ++k) {
          const SiteTree::Block::Axis& axis = block.axes[k];
          const Pack twice = hn::Set(tag, 2 * vertex[k]);
          const Pack pull = hn::Sub(twice, load(axis.slope, at));
          const Pack half = load(axis.half, at);
          const Pack t = hn::Min(hn::Max(hn::Mul(pull, load(axis.reach, at)), hn::Neg(half)), half);
          gain = hn::MulAdd(hn::NegMulAdd(load(axis.bend, at), t, pull), t,
                            hn::MulAdd(twice, way[k], gain));
        }
        const auto cuts = hn::BitCast(words, hn::VecFromMask(tag, hn::Ge(gain, hn::Zero(tag))));
        hits = hn::Or(hits, hn::And(cuts, hn::Set(words, bit)));
      });
      hn::StoreU(hits, words, &threatened[at]);
      lanes |= bits_of(words, hn::Ne(hits, hn::Zero(words))) << at;
      hn::StoreU(distance, tag, &distances[at]);
    }
    const std::size_t walls = cell_.walls.size();
    for (lanes &= ~done; lanes != 0;) {
      const int lane = take_nearest(lanes, distances);
      const int child = fan_out * index + lane;
      some = cell_.walls.size() == walls ? threatened[lane] : every;
      level > 0 ? search_block(level - 1, child, 0, some) : search_leaf(child, 0, some);
    }
  }

  const SiteTree& tree_;
  WalledCell<D>& cell_;
  int site_;
  Vec<D> place_;
  double height_;
};

}  // namespace

void cut_polygon(const SiteTree& tree, WalledCell<2>& cell, int site) {
  Search<2>(tree, cell, site).run();
}

void cut_polyhedron(const SiteTree& tree, WalledCell<3>& cell, int site) {
  Search<3>(tree, cell, site).run();
}

}  // namespace ot::semidiscrete::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ot::semidiscrete {

HWY_EXPORT(cut_polygon);
HWY_EXPORT(cut_polyhedron);

void SiteTree::cut_by_all(WalledCell<2>& cell, int site) const {
  HWY_DYNAMIC_DISPATCH(cut_polygon)(*this, cell, site);
}

void SiteTree::cut_by_all(WalledCell<3>& cell, int site) const {
  HWY_DYNAMIC_DISPATCH(cut_polyhedron)(*this, cell, site);
}

}  // namespace ot::semidiscrete
#endif
