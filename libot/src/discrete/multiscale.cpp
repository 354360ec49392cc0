#include "discrete/multiscale.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "discrete/small.hpp"

namespace ot::discrete {
namespace {

/// The starts of the 2^depth cells of `count` sites, or of single sites if they are fewer.
std::vector<int> cell_starts(int count, int depth) {
  std::vector<int> starts(std::min(count, 1 << depth) + 1);
  for (int cell = 0; cell < std::ssize(starts); ++cell) {
    starts[cell] = count > 1 << depth ? cell_start(count, depth, cell) : cell;
  }
  return starts;
}

/// Each target's dual as the clusters of sources imply it. The mean over the best three smooths
/// the kinks that the best one alone would leave between clusters.
std::vector<double> refine_duals(const Sites& targets, const Sites& clusters,
                                 std::span<const double> cluster_duals, const Context& context) {
  Shortlists lists;
  lists.reset(targets.size(), clusters.size() * 4 < targets.size() ? 1 : 3);
  context.make_pricer(targets, clusters)->price(cluster_duals, lists, context.options.progress);
  std::vector<double> duals(targets.size());
  for (int j = 0; j < targets.size(); ++j) {
    for (const auto& arc : lists[j]) duals[j] += arc.value / static_cast<double>(lists[j].size());
  }
  return duals;
}

Solution solve_level(const Sites& sources, const Sites& targets, Accuracy accuracy,
                     Context& context, const Progress& progress) {
  if (sources.size() <= small_size && !progress.cancelled()) {
    if (std::optional<Solution> solution = solve_small(sources, targets, context))
      return std::move(*solution);
  }
  if (sources.size() <= small_size || sources.points.cols() == 0 || targets.points.cols() == 0) {
    return solve_simplex(sources, targets, {}, accuracy, context, progress);
  }
  // Halving is faster than quartering: the better estimates save more than the extra levels cost.
  const int depth = std::ilogb(sources.size() / 1.9);
  const std::vector<int> source_starts = cell_starts(sources.size(), depth);
  const std::vector<int> target_starts = cell_starts(targets.size(), depth);
  Start start;
  {
    const Sites clusters = merge_runs(sources, source_starts);
    const Solution coarse = solve_level(clusters, merge_runs(targets, target_starts),
                                        Accuracy::estimate, context, progress.part(0, 0.3));
    if (coarse.status == Status::converged) {
      start.target_duals = refine_duals(targets, clusters, coarse.source_duals, context);
    } else if (coarse.status != Status::infeasible) {  // Clusters may lack pairs that members have.
      return {coarse.status};
    }
    const std::unique_ptr<Pricer> pricer = context.make_pricer(sources, targets);
    for (const auto [from, to, flow] : coarse.shipments) {
      for (int i = source_starts[from]; i < source_starts[from + 1]; ++i) {
        for (int j = target_starts[to]; j < target_starts[to + 1]; ++j) {
          start.arcs.push_back({i, j, pricer->cost(i, j)});
        }
      }
    }
  }
  return solve_simplex(sources, targets, start, accuracy, context, progress.part(0.3, 1));
}

/// Costs that the plan avoids can inflate the duals until they drown the costs that it pays, as
/// when forbidden pairs are written as 1e20. If they did, solves again on the plan's own scale.
Solution restore_precision(Solution solution, const Sites& sources, const Sites& targets,
                           Context& context) {
  const std::unique_ptr<Pricer> pricer = context.make_pricer(sources, targets);
  Start start;
  double paid = 0;
  double doubt = 0;
  double largest_dual = 0;
  for (const auto [i, j, flow] : solution.shipments) {
    if (flow <= context.dust) continue;
    const double cost = start.arcs.emplace_back(Arc{i, j, pricer->cost(i, j)}).cost;
    const double f = solution.source_duals[i];
    const double g = solution.target_duals[j];
    const double mass = static_cast<double>(flow) * unit_mass;
    paid += mass * std::abs(cost);
    largest_dual = std::max({largest_dual, std::abs(f), std::abs(g)});
    doubt += mass * (std::abs(cost - f - g) + 0x1p-52 * (std::abs(f) + std::abs(g)));
  }
  // Duals are sums of costs along paths, so long paths make them large for a good reason.
  const bool inflated = largest_dual > 16 * paid * (sources.size() + targets.size());
  if (!inflated || doubt <= 1e-12 * paid) return solution;
  // No built-in cost is negative, so a plan that pays nothing is optimal.
  if (paid == 0 && !pricer->may_forbid()) return solution;
  start.max_width = paid > 0 ? paid : doubt;
  return solve_simplex(sources, targets, start, Accuracy::exact, context,
                       context.options.progress.part(1, 1));
}

}  // namespace

Solution solve_multiscale(const Sites& sources, const Sites& targets, Context& context) {
  if (sources.size() < targets.size()) {
    Solution solution = solve_multiscale(targets, sources, context);
    std::swap(solution.source_duals, solution.target_duals);
    for (Shipment& shipment : solution.shipments) std::swap(shipment.source, shipment.target);
    return solution;
  }
  Solution solution =
      solve_level(sources, targets, Accuracy::exact, context, context.options.progress);
  if (solution.status != Status::converged) return solution;
  return restore_precision(std::move(solution), sources, targets, context);
}

}  // namespace ot::discrete
