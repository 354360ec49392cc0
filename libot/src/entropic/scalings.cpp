#include "entropic/scalings.hpp"

#include "ot/core/transport.hpp"

namespace ot::entropic {
namespace {

double log_total(Field logs) {
  return log_sum_exp(logs.data(), logs.size(), Precision::full);
}

/// Unbalanced potentials are the balanced ones shrunk by this.
double shrinkage(double rho, double epsilon) {
  return 1 / (1 + epsilon / rho);
}

/// Where the plan's marginal should be, given the potential on its side: at the masses, unless the
/// problem is unbalanced. `ratio` is ρ / ε.
template <class Logs, class Potential>
auto wanted_logs(const Logs& log_masses, const Potential& potential, double ratio) {
  return log_masses - potential / ratio;
}

/// The L1 distance of a marginal from where it should be, and its mass.
std::pair<double, double> measure(const Field& log_masses, const Field& potential,
                                  const Field& sums, double ratio) {
  const Field marginal = exp_of(log_masses + potential + sums);
  // Logarithms this large have lost the digits that would show an error.
  const double rounding = 0x1p-53 * (marginal * sums.abs()).sum();
  return {(marginal - exp_of(wanted_logs(log_masses, potential, ratio))).abs().sum() + rounding,
          marginal.sum()};
}

/// Sinkhorn's iteration on one level. Each step makes the sources' marginal exact.
struct Pair {
  Field log_a;
  Field b;
  Field log_b;
  double ratio = 0;
  double shrink = 1;
  Iterate target;  ///< The potential.
  Field row_sums;  ///< The sources' potential is −shrink × this.
  Field column_sums;
  Field scaling;  ///< The sources', after `sum`.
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
              (log_total(wanted_logs(log_a, -shrink * row_sums, ratio)) -
               log_total(wanted_logs(log_b, -shrink * column_sums, ratio)));
    }
    const Residual residual = sum_chunks(b.size(), [&](Index start, Index count) {
      ChunkStep step(start, count);
      step.move(
          target,
          -shrink * column_sums.segment(start, count) - shift - target.value.segment(start, count),
          1);
      step.overshoot(target, step.factor(share, true));
      return step.residual(b.segment(start, count));
    });
    return {error / mass, residual.alignment};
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
    if (level + 1 < ladder.levels()) {
      ladder.bridge(level + 1)->to_targets(pair.scaling, pair.target.value);
      pair.target.value *= -pair.shrink * ladder.epsilon(level + 1) / epsilon;
    } else {
      pair.target.value.setZero(masses.back().second.size());
    }
    pair.target.rest();
    pair.log_a = log_of(masses.back().first);
    pair.log_b = log_of(pair.b = masses.back().second);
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
  result.source = -pair.shrink * pair.row_sums;
  result.target = (b > 0).select(pair.target.value, -pair.shrink * pair.column_sums);
  set_objective(result, a, b, ladder.epsilon(last), goal.rho);
  return result;
}

Scalings solve_self(const Ladder& ladder, int level, const Field& a, const PairGoal& goal,
                    const Progress& progress) {
  const double epsilon = ladder.epsilon(level);
  const double shrink = shrinkage(goal.rho, epsilon);
  const std::unique_ptr<Kernel> kernel = ladder.kernel(level, precision_for(goal.tolerance));
  const Field log_a = log_of(a);
  Scalings result{.source = Field::Zero(a.size())};
  Field sums;
  // Both sides share one potential, so a step goes half way.
  const auto step = [&](double /*share*/) {
    kernel->to_sources(log_a + result.source, sums);
    const auto [error, mass] = measure(log_a, result.source, sums, goal.rho / epsilon);
    result.mass = mass;
    if (error > goal.tolerance * mass) result.source = (result.source - shrink * sums) / 2;
    return Residual{error / mass};
  };
  if (!iterate(step, {goal.tolerance, goal.max_iterations}, progress, result.tally)) return result;
  // The potential and its update together err only to second order in the objective.
  result.target = -shrink * sums;
  set_objective(result, a, a, epsilon, goal.rho);
  return result;
}

}  // namespace ot::entropic
