#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "discrete/sites.hpp"

namespace ot::discrete {

/// The spanning tree of a network simplex on a transport problem.
///
/// Sources are the nodes [0, n), targets the nodes [n, n + m), and the root is n + m. Each node
/// starts on a slack arc, from a source to the root or from the root to a target, that carries the
/// mass not yet transported. The tree stores its own arcs, so those that a caller offers to `pivot`
/// may change at any time.
///
/// A node's dual variable is the cost of the arc to its parent minus the parent's. The textbook
/// method updates a whole subtree of them on each pivot, which takes nearly all the time on large
/// problems. Here they are computed on demand and remembered, parents first; a pivot just forgets
/// the arc that left and all that was learnt after it.
class Basis {
 public:
  /// Starts with all mass on the slack arcs, whose costs are by node. Masses must be positive.
  Basis(std::span<const Flow> source_masses, std::span<const Flow> target_masses,
        std::span<const double> slack_costs);

  double dual(int node) {
    if (std::isnan(duals_[node])) learn(node);
    return duals_[node];
  }

  /// All dual variables by node, the root's (zero) last.
  std::span<const double> duals();
  /// The same, and faster, if all were known before one pivot and none has been asked for since.
  std::span<const double> relearn();

  /// Brings in an arc of negative reduced cost. The `dual` of both ends must have been asked for
  /// since the last change.
  void pivot(int source, int target, double cost);

  /// Also rounds costs from now on to the coarsest grid that sums of their size need anyway, so
  /// that duals are exact and rounding cannot make the method cycle.
  void raise_slack_costs(double amount);

  /// Reduced costs within this of zero mean nothing.
  [[nodiscard]] double tolerance() const { return rounder_ * 0x1p-50; }

  /// By node, whether its branch hangs from a source's slack arc rather than a target's.
  std::vector<bool> surplus_branches();

  /// The mass that neither side has placed: the lesser of the two totals on slack arcs.
  [[nodiscard]] Flow unplaced() const;

  /// Calls visit(source, target, flow) for each tree arc that is not a slack arc. Targets
  /// count from 0.
  template <class Visit>
  void for_each_arc(const Visit& visit) const {
    for (int node = 0; node < root_; ++node) {
      const Node& up = nodes_[node];
      if (up.parent == root_) continue;
      visit(std::min(node, up.parent), std::max(node, up.parent) - sources_, up.flow);
    }
  }

 private:
  /// A node with the arc to its parent, which leaves a source and enters a target.
  struct Node {
    int parent;
    int depth;  ///< Valid while the dual is known.
    Flow flow;
    double cost;
  };

  void learn(int node);
  void forget_from(int node);
  [[nodiscard]] double rounded(double cost) const { return cost + rounder_ - rounder_; }

  int sources_;
  int root_;
  std::vector<Node> nodes_;
  std::vector<double> duals_;  ///< NaN where unknown.
  std::vector<int> known_;     ///< Its first `known_count_` nodes, in the order learnt.
  std::vector<int> forgotten_;
  int known_count_ = 0;
  double rounder_ = 0;  ///< Adding and subtracting it rounds a cost.
};

}  // namespace ot::discrete
