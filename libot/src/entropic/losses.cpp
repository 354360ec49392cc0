#include "entropic/losses.hpp"

#include "entropic/scalings.hpp"

namespace ot::entropic {

Evaluation pointwise(Loss loss, const Field& p, const Field& q, double scale) {
  if (loss == Loss::l2) return Evaluation{scale * (p - q).square().sum() / 2, scale * (p - q)};
  if (loss == Loss::l1) return Evaluation{(p - q).abs().sum(), (p - q).sign()};
  const double floor = 1e-6 / static_cast<double>(q.size());
  const Field log_ratio = log_of((p + floor) / (q + floor));
  return Evaluation{((p + floor) * log_ratio).sum(), log_ratio};
}

Pulled divergence(const Ladder& ladder, int level, const Field& p, const Field& q, double tolerance,
                  const std::stop_token& stop) {
  const PairGoal goal{tolerance, BarycenterOptions{}.max_iterations};
  const Scalings between = solve_pair(ladder, level, p, q, goal, {stop});
  const Scalings own = solve_self(ladder, level, p, goal, {stop});
  const Scalings other = solve_self(ladder, level, q, goal, {stop});
  for (const Scalings* solve : {&between, &own, &other}) {
    if (solve->tally.status != Status::converged) return {solve->tally.status};
  }
  // Far from the mass the potentials grow without bound, but weigh nothing.
  const Field gradient = ladder.epsilon(level) * (between.source - own.target);
  const double mean = (gradient * p).sum();
  return {Status::converged,
          {between.objective - (own.objective + other.objective) / 2,
           (p > 1e-30).select(gradient, mean)}};
}

}  // namespace ot::entropic
