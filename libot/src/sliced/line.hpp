#pragma once

// Points on one line.

#include <hwy/contrib/sort/vqsort.h>

#include <cstdint>
#include <span>
#include <vector>

#include "ot/core/matrix.hpp"

namespace ot::sliced {

/// Sorted places. It keeps its room for the next use.
class Line {
 public:
  /// `masses` sum to 1, or are empty for equal ones. It is faster if no `numbers` are wanted.
  void assign(const Eigen::Ref<const Vector>& input, const Vector& masses, bool numbered);

  /// The same, with no numbers. Many equal masses are sorted twice as fast, by rounding their
  /// places to 2³¹ steps. Returns the size of one, or 0.
  double assign_rounded(const Eigen::Ref<const Vector>& input, const Vector& masses);

  [[nodiscard]] Index size() const { return places.size(); }
  /// Where the point of this rank was in the input.
  [[nodiscard]] Index number(Index rank) const { return static_cast<Index>(keys_[rank] & mask_); }
  /// The mass up to and with the point of this rank.
  [[nodiscard]] double reach(Index rank) const {
    return sums_.size() > 0 ? sums_[rank] : static_cast<double>(rank + 1) * share_;
  }
  /// Whether each point goes whole to the one of the same rank.
  [[nodiscard]] bool pairs_with(const Line& other) const {
    return sums_.size() + other.sums_.size() == 0 && size() == other.size();
  }

  Vector places;

 private:
  hwy::Sorter sorter_;
  std::vector<std::uint64_t> keys_;
  Eigen::ArrayXi steps_;
  std::uint64_t mask_ = 0;
  Vector sums_;
  double share_ = 0;
};

/// Calls visit(rank in a, rank in b, mass) for the monotone plan. Every rank of `a` is visited.
template <class Visit>
void for_plan(const Line& a, const Line& b, const Visit& visit) {
  double done = 0;
  for (Index i = 0, j = 0; i < a.size();) {
    const double mine = a.reach(i);
    const double theirs = j + 1 < b.size() ? b.reach(j) : HUGE_VAL;
    const double next = std::min(mine, theirs);
    visit(i, j, next - done);
    done = next;
    i += mine <= theirs ? 1 : 0;
    j += theirs <= mine ? 1 : 0;
  }
}

/// For sorted places, the rank of each source's target in the best partial assignment.
std::vector<int> assign_sorted(const Vector& sources, const Vector& targets);

}  // namespace ot::sliced
