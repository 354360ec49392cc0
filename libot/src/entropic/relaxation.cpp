#include "entropic/relaxation.hpp"

#include <fmt/format.h>

#include "ot/core/error.hpp"

namespace ot::entropic {

void subtract(const Buffer& a, double scale, const Buffer& b, Buffer& out) {
  assign(out, a, [&](auto& cells) { return cells(a) - scale * cells(b); });
}

Goal coarse_goal(double tolerance, std::int64_t max_iterations, int levels_up) {
  return {std::max(tolerance * std::pow(0.3, levels_up), 2e-5), max_iterations, false,
          100 * levels_up};
}

Progress level_progress(const Progress& whole, int levels_up) {
  return whole.part(std::pow(0.3, levels_up + 1), std::pow(0.3, levels_up));
}

bool iterate(const std::function<Residual(double share)>& step, const Goal& goal,
             const Progress& progress, Tally& tally) {
  Momentum momentum;
  double first_error = 0;
  double done = 0;
  double best = HUGE_VAL;
  int stalled = 0;
  for (int count = 1;; ++count) {
    if (progress.cancelled() || tally.iterations >= goal.max_iterations) {
      tally.status = progress.cancelled() ? Status::cancelled : Status::iteration_limit;
      return false;
    }
    const Residual residual = step(momentum.share());
    tally.error = residual.error;
    ++tally.iterations;
    if (tally.error <= goal.tolerance || count == goal.patience) return true;
    momentum.record(residual);
    stalled = tally.error < best ? 0 : stalled + 1;
    best = std::min(best, tally.error);
    if (goal.may_circle && stalled == 100) {
      momentum.calm();
      best = HUGE_VAL;
    }
    first_error = std::max(first_error, std::min(tally.error, 1.0));
    done = std::max(done,
                    std::log(first_error / tally.error) / std::log(first_error / goal.tolerance));
    progress.report(done, "Transporting");
  }
}

void check_goal(double tolerance, int max_iterations) {
  if (!(tolerance > 0))
    throw InputError(fmt::format("the tolerance must be positive, not {}", tolerance));
  if (max_iterations < 0) throw InputError("the iteration limit must not be negative");
}

}  // namespace ot::entropic
