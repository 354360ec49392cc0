#include "discrete/problem.hpp"

#include <algorithm>
#include <tuple>

#include "discrete/multiscale.hpp"

namespace ot::discrete {
namespace {

/// One side as the solver wants it: without empty sites, and with equal points as one site.
struct Reduced {
  Sites members;            ///< The sites with mass, equal points adjacent.
  std::vector<int> starts;  ///< Of the runs of equal points.
  std::vector<int> runs;    ///< The run that each of `merged` stands for.
  Sites merged;
  Sites empty;

  Reduced(const Sites& sites, Points points, bool line) {
    std::vector<int> with_mass;
    std::vector<int> without;
    for (int i = 0; i < sites.size(); ++i) (sites.masses[i] > 0 ? with_mass : without).push_back(i);
    empty = kd_sorted(select(sites, without));

    const auto before = [&](int i, int j) {
      if (points == Points::hints) return i < j;
      const double* x = &sites.points(i, 0);
      const double* y = &sites.points(j, 0);
      return std::lexicographical_compare(x, x + sites.points.cols(), y, y + sites.points.cols());
    };
    std::ranges::stable_sort(with_mass, before);
    members = select(sites, with_mass);
    std::vector<int> run_of(sites.size());
    for (int k = 0; k < members.size(); ++k) {
      if (k == 0 || before(with_mass[k - 1], with_mass[k])) starts.push_back(k);
      run_of[with_mass[k]] = static_cast<int>(starts.size()) - 1;
    }
    starts.push_back(members.size());
    merged = merge_runs(members, starts);
    // Points in order on a line are already a k-d tree.
    if (!line) merged = kd_sorted(merged);
    for (const int id : merged.ids) runs.push_back(run_of[id]);
  }

  /// By the caller's index, from duals of `merged`. Empty sites get 0.
  [[nodiscard]] Vector potentials(std::span<const double> duals) const {
    Vector result = Vector::Zero(members.size() + empty.size());
    for (int i = 0; i < merged.size(); ++i) {
      for (int k = starts[runs[i]]; k < starts[runs[i] + 1]; ++k) result[members.ids[k]] = duals[i];
    }
    return result;
  }
};

/// Whether the points of both sides differ along one axis only.
bool share_a_line(const Matrix& x, const Matrix& y) {
  int axes = 0;
  for (Index k = 0; k < x.cols(); ++k) {
    if ((x.col(k).array() != x(0, k)).any() || (y.col(k).array() != x(0, k)).any()) ++axes;
  }
  return axes <= 1;
}

/// On a line the monotone plan is optimal, and the duals follow along its staircase.
Solution solve_line(const Sites& sources, const Sites& targets, const Pricer& pricer) {
  Solution solution{Status::converged,
                    {},
                    std::vector<double>(sources.size()),
                    std::vector<double>(targets.size())};
  int i = 0;
  int j = 0;
  Flow supply = sources.masses[0];
  Flow demand = targets.masses[0];
  long double f = 0;
  long double g = pricer.cost(0, 0);
  while (true) {
    solution.source_duals[i] = static_cast<double>(f);
    solution.target_duals[j] = static_cast<double>(g);
    const Flow flow = std::min(supply, demand);
    if (flow > 0) solution.shipments.push_back({i, j, flow});
    supply -= flow;
    demand -= flow;
    const bool last_target = j + 1 == targets.size();
    if (i + 1 < sources.size() && (supply == 0 || last_target)) {
      supply = sources.masses[++i];
      f = pricer.cost(i, j) - g;
    } else if (!last_target) {
      demand = targets.masses[++j];
      g = pricer.cost(i, j) - f;
    } else {
      return solution;
    }
  }
}

/// Shares each shipment out among the members of its two sites.
Plan expand(std::span<const Shipment> shipments, const Reduced& from, const Reduced& to,
            Flow dust) {
  std::vector<Flow> supply = from.members.masses;
  std::vector<Flow> demand = to.members.masses;
  std::vector<int> next_source = from.starts;
  std::vector<int> next_target = to.starts;
  Plan plan;
  plan.reserve(supply.size() + demand.size());
  for (auto [source, target, left] : shipments) {
    int& i = next_source[from.runs[source]];
    int& j = next_target[to.runs[target]];
    while (left > 0) {
      const Flow flow = std::min({left, supply[i], demand[j]});
      if (!is_dust(flow, dust, from.members.masses[i], to.members.masses[j])) {
        plan.push_back(
            {from.members.ids[i], to.members.ids[j], static_cast<double>(flow) * unit_mass});
      }
      left -= flow;
      supply[i] -= flow;
      demand[j] -= flow;
      if (supply[i] == 0) ++i;
      if (demand[j] == 0) ++j;
    }
  }
  return plan;
}

/// Gives each of `empty` the largest potential that is feasible with all of `others`.
void extend(const Sites& empty, Vector& potentials, std::initializer_list<const Sites*> others,
            const Vector& other_potentials, const Context& context) {
  if (empty.size() == 0) return;
  std::vector<double> least(empty.size(), infinity);
  for (const Sites* sites : others) {
    if (sites->size() == 0) continue;
    const Vector duals = other_potentials(sites->ids);
    Shortlists lists;
    lists.reset(empty.size(), 1);
    std::ranges::copy(least, lists.limits().begin());
    context.make_pricer(empty, *sites)
        ->price({duals.data(), sites->ids.size()}, lists, context.options.progress);
    std::ranges::copy(lists.limits(), least.begin());
  }
  for (int i = 0; i < empty.size(); ++i) {
    if (least[i] < infinity) potentials[empty.ids[i]] = least[i];
  }
}

}  // namespace

Transport solve_problem(const Sites& sources, const Sites& targets, Points points,
                        const MakePricer& make_pricer, const ExactOptions& options) {
  Context context{make_pricer, options, rounding_dust(sources.size() + targets.size())};
  const bool line = points == Points::coordinates && share_a_line(sources.points, targets.points);
  const Reduced from(sources, points, line);
  const Reduced to(targets, points, line);
  const Solution solution =
      line ? solve_line(from.merged, to.merged, *make_pricer(from.merged, to.merged))
           : solve_multiscale(from.merged, to.merged, context);
  Transport result{.status = solution.status, .iterations = context.iterations};
  if (result.status != Status::converged) return result;

  Vector f = from.potentials(solution.source_duals);
  Vector g = to.potentials(solution.target_duals);
  extend(to.empty, g, {&from.merged}, f, context);
  extend(from.empty, f, {&to.merged, &to.empty}, g, context);
  if (options.progress.cancelled()) {
    result.status = Status::cancelled;
    return result;
  }
  result.plan = expand(solution.shipments, from, to, context.dust);
  result.source_potentials = std::move(f);
  result.target_potentials = std::move(g);
  return result;
}

void measure(Transport& result, const Vector& source_masses, const Vector& target_masses,
             const std::function<double(int source, int target)>& cost) {
  if (result.status != Status::converged) return;
  std::ranges::sort(result.plan, {},
                    [](const PlanEntry& entry) { return std::tie(entry.source, entry.target); });
  Vector supply = source_masses;
  Vector demand = target_masses;
  long double primal = 0;
  for (const auto [i, j, mass] : result.plan) {
    primal += static_cast<long double>(mass) * cost(i, j);
    supply[i] -= mass;
    demand[j] -= mass;
  }
  const auto dot = [](const Vector& a, const Vector& b) {
    return a.cast<long double>().dot(b.cast<long double>());
  };
  const long double dual =
      dot(source_masses, result.source_potentials) + dot(target_masses, result.target_potentials);
  result.cost = static_cast<double>(primal);
  result.duality_gap = static_cast<double>(std::abs(primal - dual));
  result.marginal_error = supply.lpNorm<1>() + demand.lpNorm<1>();
}

}  // namespace ot::discrete
