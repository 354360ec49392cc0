#include "entropic/scalings.hpp"

#include "ot/core/transport.hpp"

namespace ot::entropic {
namespace {

/// Unbalanced potentials are the balanced ones shrunk by this.
double shrinkage(double rho, double epsilon) {
  return 1 / (1 + epsilon / rho);
}

/// log Σ exp(logs + scale × sums).
double log_total(const Buffer& logs, double scale, const Buffer& sums) {
  const auto terms = [&](auto& cells) { return cells(logs) + scale * cells(sums); };
  const double top = for_cells(logs, [&](auto& cells) { cells.bound(terms(cells)); }).high;
  const Totals totals =
      for_cells(logs, [&](auto& cells) { cells.gather(0, cells.exp(terms(cells) - top)); });
  return top + std::log(totals.sums[0]);
}

/// The L1 distance of a marginal from where it should be, and its mass. It should be at the masses,
/// unless the problem is unbalanced. `ratio` is ρ / ε.
std::pair<double, double> measure(const Buffer& log_masses, const Buffer& potential,
                                  const Buffer& sums, double ratio) {
  const Totals totals = for_cells(sums, [&](auto& cells) {
    const auto marginal = cells.keep(cells.exp(cells(log_masses) + cells(potential) + cells(sums)));
    // Logarithms this large have lost the digits that would show an error.
    cells.gather(0,
                 (marginal - cells.exp(cells(log_masses) - cells(potential) * (1 / ratio))).abs() +
                     0x1p-53 * marginal * cells(sums).abs());
    cells.gather(1, marginal);
  });
  return {totals.sums[0], totals.sums[1]};
}

/// Sinkhorn's iteration on one level. Each step makes the sources' marginal exact.
struct Pair {
  Buffer log_a;
  Buffer b;
  Buffer log_b;
  double ratio = 0;
  double shrink = 1;
  Iterate target;   ///< The potential.
  Buffer row_sums;  ///< The sources' potential is −shrink × this.
  Buffer column_sums;
  Buffer scaling;  ///< The sources', after `sum`.
  double mass = 1;

  void sum(const Kernel& kernel) {
    subtract(log_b, -1, target.value, scaling);
    kernel.to_sources(scaling, row_sums);
    subtract(log_a, shrink, row_sums, scaling);
    kernel.to_targets(scaling, column_sums);
  }

  /// Stays where it is if that is within the tolerance.
  Residual step(const Kernel& kernel, double share, double tolerance) {
    sum(kernel);
    double error = 0;
    std::tie(error, mass) = measure(log_b, target.value, column_sums, ratio);
    if (error <= tolerance * mass) return {mass > 0 ? error / mass : 0};

    // Moving the two potentials apart leaves an unbalanced plan as it is, and plain steps are very
    // slow to find how far. This goes straight to the best distance.
    double shift = 0;
    if (shrink < 1) {
      shift = ratio / 2 *
              (log_total(log_a, shrink / ratio, row_sums) -
               log_total(log_b, shrink / ratio, column_sums));
    }
    const Totals totals = for_cells(b, [&](auto& cells) {
      RelaxedStep step(cells);
      step.move(target, -shrink * cells(column_sums) - shift - cells(target.value), 1);
      step.overshoot(target, step.factor(share, true));
      step.gather(cells(b));
    });
    return {error / mass, residual_of(totals).alignment};
  }
};

/// One side's part of the dual objective, for a potential in units of ε.
double dual_term(const Field& masses, const Field& potential, double epsilon, double rho) {
  const Field where_held = (masses > 0).select(potential, 0);
  if (std::isinf(rho)) return epsilon * (masses * where_held).sum();
  return -rho * (masses * (where_held * (-epsilon / rho)).expm1()).sum();
}

void set_objective(Scalings& result, const Field& a, const Field& b, double epsilon, double rho) {
  result.objective =
      dual_term(a, result.source, epsilon, rho) + dual_term(b, result.target, epsilon, rho);
  if (!std::isinf(rho)) result.objective += epsilon * (a.sum() * b.sum() - result.mass);
}

}  // namespace

Scalings solve_pair(const Ladder& ladder, int last, const Field& a, const Field& b,
                    const PairGoal& goal, const Progress& progress) {
  std::vector<std::pair<Field, Field>> masses{{a, b}};
  for (int level = last + 1; level < ladder.levels(); ++level) {
    masses.emplace_back(ladder.coarsen_sources(level, masses.back().first),
                        ladder.coarsen_targets(level, masses.back().second));
  }
  Scalings result{{.error = Transport::unknown}};
  Pair pair;
  for (int level = ladder.levels() - 1; level >= last; --level, masses.pop_back()) {
    const double epsilon = ladder.epsilon(level);
    Card* card = ladder.card(level);
    pair.log_a = logs_on(card, std::move(masses.back().first));
    pair.b = Buffer(std::move(masses.back().second), card);
    assign(pair.log_b, pair.b, [&](auto& cells) { return cells.log(cells(pair.b)); });
    Buffer& potential = pair.target.value;
    if (level + 1 < ladder.levels()) {
      ladder.bridge(level + 1)->to_targets(pair.scaling, potential);
      const double scale = -pair.shrink * ladder.epsilon(level + 1) / epsilon;
      for_cells(potential, [&](auto& cells) { cells(potential) *= scale; });
    } else {
      set_zero(potential, pair.b);
    }
    pair.target.rest();
    pair.ratio = goal.rho / epsilon;
    pair.shrink = shrinkage(goal.rho, epsilon);

    const Goal here = level == last
                          ? Goal{goal.tolerance, goal.max_iterations}
                          : coarse_goal(goal.tolerance, goal.max_iterations, level - last);
    const std::unique_ptr<Kernel> kernel =
        ladder.private_kernel(level, precision_for(here.tolerance));
    const auto step = [&](double share) { return pair.step(*kernel, share, here.tolerance); };
    if (!iterate(step, here, level_progress(progress, level - last), result.tally)) return result;
  }
  result.mass = pair.mass;
  result.source = -pair.shrink * std::move(pair.row_sums).read();
  result.target = (b > 0).select(std::move(pair.target.value).read(),
                                 -pair.shrink * std::move(pair.column_sums).read());
  set_objective(result, a, b, ladder.epsilon(last), goal.rho);
  return result;
}

Scalings solve_self(const Ladder& ladder, int level, const Field& a, const PairGoal& goal,
                    const Progress& progress) {
  const double epsilon = ladder.epsilon(level);
  const double shrink = shrinkage(goal.rho, epsilon);
  const std::unique_ptr<Kernel> kernel = ladder.kernel(level, precision_for(goal.tolerance));
  const Buffer log_a = logs_on(ladder.card(level), a);
  Scalings result;
  Buffer potential;
  Buffer scaling;
  Buffer sums;
  set_zero(potential, log_a);
  // Both sides share one potential, so a step goes half way.
  const auto step = [&](double /*share*/) {
    subtract(log_a, -1, potential, scaling);
    kernel->to_sources(scaling, sums);
    const auto [error, mass] = measure(log_a, potential, sums, goal.rho / epsilon);
    result.mass = mass;
    if (error > goal.tolerance * mass)
      assign(potential, sums,
             [&](auto& cells) { return (cells(potential) - shrink * cells(sums)) / 2; });
    return Residual{error / mass};
  };
  if (!iterate(step, {goal.tolerance, goal.max_iterations}, progress, result.tally)) return result;
  // The potential and its update together err only to second order in the objective.
  result.source = std::move(potential).read();
  result.target = -shrink * std::move(sums).read();
  set_objective(result, a, a, epsilon, goal.rho);
  return result;
}

}  // namespace ot::entropic
