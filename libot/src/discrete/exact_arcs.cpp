// Exact transport over a list of allowed pairs.

#include <algorithm>
#include <numeric>

#include "core/parallel.hpp"
#include "discrete/checks.hpp"
#include "discrete/problem.hpp"

namespace ot {
namespace {

using discrete::Side;
using discrete::Sites;

/// The arcs of one side, sorted by its end (held in `source`) and then by the other.
struct Adjacency {
  std::vector<Arc> arcs;
  std::vector<std::size_t> starts;

  Adjacency(std::span<const Arc> all, Side side, Index count) : starts(count + 1) {
    for (const auto [i, j, cost] : all) {
      if (cost < forbidden_cost)
        arcs.push_back(side == Side::source ? Arc{i, j, cost} : Arc{j, i, cost});
    }
    std::ranges::sort(arcs, {},
                      [](const Arc& arc) { return std::tie(arc.source, arc.target, arc.cost); });
    const auto repeats = std::ranges::unique(
        arcs, {}, [](const Arc& arc) { return std::tie(arc.source, arc.target); });
    arcs.erase(repeats.begin(), repeats.end());
    for (const Arc& arc : arcs) ++starts[arc.source + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
  }

  [[nodiscard]] std::span<const Arc> of(int id) const {
    return {arcs.data() + starts[id], arcs.data() + starts[id + 1]};
  }

  [[nodiscard]] double cost(int id, int other) const {
    const std::span<const Arc> own = of(id);
    const auto found = std::ranges::lower_bound(own, other, {}, &Arc::target);
    return found != own.end() && found->target == other ? found->cost : discrete::infinity;
  }
};

class ArcPricer final : public discrete::Pricer {
 public:
  ArcPricer(const Sites& queries, const Sites& others, const Adjacency& adjacency, Index other_ids)
      : queries_(queries), others_(others), adjacency_(adjacency), places_(other_ids, -1) {
    for (int place = 0; place < others.size(); ++place) places_[others.ids[place]] = place;
  }

  [[nodiscard]] double cost(int query, int other) const override {
    return adjacency_.cost(queries_.ids[query], others_.ids[other]);
  }

  void price(std::span<const double> other_duals, discrete::Shortlists& lists,
             const Progress& /*progress*/) override {
    parallel_for(lists.nodes(), 1024, [&](int i) {
      for (const Arc& arc : adjacency_.of(queries_.ids[i])) {
        const int place = places_[arc.target];
        if (place >= 0) lists.offer(i, {arc.cost - other_duals[place], arc.cost, place});
      }
    });
  }

 private:
  const Sites& queries_;
  const Sites& others_;
  const Adjacency& adjacency_;
  std::vector<int> places_;  ///< In `others_` by id, or −1.
};

}  // namespace

Transport exact_arcs(std::span<const Arc> arcs, const Vector& source_masses,
                     const Vector& target_masses, const ExactOptions& options) {
  const Vector a = discrete::checked_masses(source_masses, source_masses.size(), "source");
  const Vector b = discrete::checked_masses(target_masses, target_masses.size(), "target");
  discrete::check_arcs(arcs, a.size(), b.size());
  const Adjacency outgoing(arcs, Side::source, a.size());
  const Adjacency incoming(arcs, Side::target, b.size());
  Transport result = solve_problem(
      make_sites(Side::source, Matrix(a.size(), 0), a),
      make_sites(Side::target, Matrix(b.size(), 0), b), discrete::Points::hints,
      [&](const Sites& queries, const Sites& others) {
        return queries.side == Side::source
                   ? std::make_unique<ArcPricer>(queries, others, outgoing, b.size())
                   : std::make_unique<ArcPricer>(queries, others, incoming, a.size());
      },
      options);
  discrete::measure(result, a, b, [&](int i, int j) { return outgoing.cost(i, j); });
  return result;
}

}  // namespace ot
