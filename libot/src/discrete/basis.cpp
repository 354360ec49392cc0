#include "discrete/basis.hpp"

#include <limits>
#include <utility>

namespace ot::discrete {

namespace {
constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
}

Basis::Basis(std::span<const Flow> source_masses, std::span<const Flow> target_masses,
             std::span<const double> slack_costs)
    : sources_(static_cast<int>(source_masses.size())),
      root_(static_cast<int>(slack_costs.size())),
      nodes_(root_ + 1),
      duals_(root_ + 1, unknown),
      known_(root_) {
  for (int node = 0; node < root_; ++node) {
    const Flow mass = node < sources_ ? source_masses[node] : target_masses[node - sources_];
    nodes_[node] = {root_, 0, mass, slack_costs[node]};
  }
  duals_[root_] = 0;
}

void Basis::learn(int node) {
  // The unknown ancestors wait, the oldest first, at the free end of `known_`.
  int waiting = root_;
  do {
    known_[--waiting] = node;
    node = nodes_[node].parent;
  } while (std::isnan(duals_[node]));
  double dual = duals_[node];
  int depth = nodes_[node].depth;
  int count = known_count_;
  for (const int end = root_; waiting < end; ++waiting) {
    node = known_[count++] = known_[waiting];
    dual = duals_[node] = nodes_[node].cost - dual;
    nodes_[node].depth = ++depth;
  }
  known_count_ = count;
}

void Basis::forget_from(int node) {
  int count = known_count_;
  do {
    duals_[known_[--count]] = unknown;
  } while (known_[count] != node);
  known_count_ = count;
}

std::span<const double> Basis::duals() {
  for (int node = 0; node < root_; ++node) dual(node);
  return duals_;
}

std::span<const double> Basis::relearn() {
  // In the order that they were learnt, parents still come first except on the path that turned.
  forgotten_.assign(known_.begin() + known_count_, known_.end());
  for (const int node : forgotten_) {
    if (!std::isnan(duals_[node])) continue;
    Node& up = nodes_[node];
    if (std::isnan(duals_[up.parent])) {
      learn(node);
    } else {
      known_[known_count_++] = node;
      duals_[node] = up.cost - duals_[up.parent];
      up.depth = nodes_[up.parent].depth + 1;
    }
  }
  return duals_;
}

void Basis::pivot(int source, int target, double cost) {
  // Flow goes down the tree to the source, along the new arc, and up from the target. It falls on
  // the arcs of sources on the way down and of targets on the way up. Of the arcs that empty first,
  // the last one met leaves, which keeps the tree strongly feasible and so rules out cycling.
  Flow down_limit = std::numeric_limits<Flow>::max();
  Flow up_limit = down_limit;
  int down_block = -1;
  int up_block = -1;
  int u = source;
  int v = target;
  const auto step_u = [&] {
    const bool blocks = (u < sources_) & (nodes_[u].flow < down_limit);
    down_limit = blocks ? nodes_[u].flow : down_limit;
    down_block = blocks ? u : down_block;
    u = nodes_[u].parent;
  };
  const auto step_v = [&] {
    const bool blocks = (v >= sources_) & (nodes_[v].flow <= up_limit);
    up_limit = blocks ? nodes_[v].flow : up_limit;
    up_block = blocks ? v : up_block;
    v = nodes_[v].parent;
  };
  int lead = nodes_[u].depth - nodes_[v].depth;
  for (; lead > 0; --lead) step_u();
  for (; lead < 0; ++lead) step_v();
  while (u != v) {
    step_u();
    step_v();
  }

  const int apex = u;
  const Flow flow = std::min(down_limit, up_limit);
  const auto push = [&](int node, Flow change) {
    for (; node != apex; node = nodes_[node].parent, change = -change) nodes_[node].flow += change;
  };
  if (flow > 0) {
    push(source, -flow);
    push(target, -flow);
  }

  // The path from the new arc to the one that leaves turns over.
  const bool above_target = up_limit <= down_limit;
  const int leaving = above_target ? up_block : down_block;
  forget_from(leaving);
  Node carried{above_target ? source : target, 0, flow, rounded(cost)};
  for (int node = above_target ? target : source;; std::swap(node, carried.parent)) {
    std::swap(nodes_[node], carried);
    if (node == leaving) break;
  }
}

void Basis::raise_slack_costs(double amount) {
  double largest = 0;
  for (const double dual : duals()) largest = std::max(largest, std::abs(dual));
  rounder_ = std::max(rounder_, std::ldexp(1.5, std::ilogb(largest + amount) + 3));
  forget_from(known_[0]);
  for (int node = 0; node < root_; ++node) {
    Node& up = nodes_[node];
    up.cost = rounded(up.parent == root_ ? up.cost + amount : up.cost);
  }
}

std::vector<bool> Basis::surplus_branches() {
  duals();
  std::vector<bool> surplus(root_);
  for (const int node : known_) {
    const int parent = nodes_[node].parent;
    surplus[node] = parent == root_ ? node < sources_ : surplus[parent];
  }
  return surplus;
}

Flow Basis::unplaced() const {
  Flow supply = 0;
  Flow demand = 0;
  for (int node = 0; node < root_; ++node) {
    if (nodes_[node].parent == root_) (node < sources_ ? supply : demand) += nodes_[node].flow;
  }
  return std::min(supply, demand);
}

}  // namespace ot::discrete
