#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "discrete/sites.hpp"
#include "ot/core/progress.hpp"

namespace ot::discrete {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// For each node of one side, the few arcs of least value, where an arc's value is its cost minus
/// the dual variable at its other end. Different nodes may be filled from different threads.
class Shortlists {
 public:
  struct Entry {
    double value;
    double cost;
    int other;
  };

  /// Empties the lists. Each then takes up to `length` arcs.
  void reset(int nodes, int length) {
    length_ = length;
    entries_.resize(static_cast<std::size_t>(nodes) * length);
    sizes_.assign(nodes, 0);
    limits_.assign(nodes, infinity);
  }

  [[nodiscard]] int nodes() const { return static_cast<int>(sizes_.size()); }

  /// By node, the value that an arc must be below to get in. It falls as a list fills.
  [[nodiscard]] std::span<double> limits() { return limits_; }

  /// Of arcs with equal values, the first offered wins.
  void offer(int node, Entry entry) {
    if (!(entry.value < limits_[node])) return;
    Entry* list = &entries_[static_cast<std::size_t>(node) * length_];
    int place = sizes_[node] < length_ ? sizes_[node]++ : length_ - 1;
    for (; place > 0 && entry.value < list[place - 1].value; --place) list[place] = list[place - 1];
    list[place] = entry;
    if (sizes_[node] == length_) limits_[node] = list[length_ - 1].value;
  }

  /// A node's arcs, the best first.
  std::span<const Entry> operator[](int node) const {
    return {&entries_[static_cast<std::size_t>(node) * length_],
            static_cast<std::size_t>(sizes_[node])};
  }

 private:
  int length_ = 0;
  std::vector<Entry> entries_;
  std::vector<int> sizes_;
  std::vector<double> limits_;
};

/// All that the solver knows of the costs: the arcs from some sites, the queries, to the sites of
/// the other side. Both are numbered by their place in their `Sites`, which must outlive this.
class Pricer {
 public:
  virtual ~Pricer() = default;

  /// Infinite where the pair is forbidden.
  [[nodiscard]] virtual double cost(int query, int other) const = 0;

  /// Offers the list of each query every allowed arc that may belong in it. Once `progress` is
  /// cancelled it may leave lists incomplete.
  virtual void price(std::span<const double> other_duals, Shortlists& lists,
                     const Progress& progress) = 0;

  /// If so, `price` also takes duals of −∞, for sites to pass over.
  [[nodiscard]] virtual bool may_forbid() const { return true; }
};

using MakePricer =
    std::function<std::unique_ptr<Pricer>(const Sites& queries, const Sites& others)>;

}  // namespace ot::discrete
