#pragma once

// What all the entropic iterations share: the over-relaxed step, and the loop around it.
//
// A plain iteration takes a scaling from x to y. The over-relaxed one goes on past y, by a share of
// the way from the last y: Nesterov's momentum. Errors that plain steps remove at once still go at
// once, and smooth ones go in about the square root of the iterations. Two things keep it safe: the
// overshoot is less than 1 in the logarithm, and the momentum starts again when it points uphill.

#include <cmath>
#include <functional>

#include "entropic/pointwise.hpp"
#include "ot/core/progress.hpp"
#include "ot/core/status.hpp"

namespace ot::entropic {

/// What a step found, summed over the cells and weighted by their mass.
struct Residual {
  double error = 0;
  double alignment = 0;  ///< Of the plain step with the momentum.
};

class Momentum {
 public:
  [[nodiscard]] double share() const { return age_ / (age_ + 3); }
  void record(const Residual& residual) {
    age_ = residual.alignment < 0 ? 0 : std::min(age_ + 1, max_age_);
  }
  /// Lowers the most momentum that there will be.
  void calm() { max_age_ = std::min(max_age_, 64.0) / 4; }

 private:
  double age_ = 0;
  double max_age_ = HUGE_VAL;
};

/// A field that iterates. Its last plain value is `value` − `overshoot`.
struct Iterate {
  Buffer value;
  Buffer overshoot;

  void rest() { set_zero(overshoot, value); }
};

/// A step, in some cells, of several iterates that must keep a linear relation, and so share a
/// factor.
template <class Cells>
class RelaxedStep {
 public:
  using Value = typename Cells::Value;

  explicit RelaxedStep(Cells& cells)
      : cells_(cells),
        error_(cells.keep(cells.constant(0))),
        alignment_(cells.keep(cells.constant(0))),
        largest_(cells.keep(cells.constant(1))) {}

  /// Takes a plain step. `weight` is the iterate's part in the residual.
  void move(Iterate& iterate, const auto& change, double weight) {
    const Value step = cells_.keep(change);
    auto way = cells_(iterate.overshoot);
    cells_(iterate.value) += step;
    way += step;
    error_ += weight * step.abs();
    alignment_ += weight * step * way;
    largest_ = largest_.max(way.abs());
  }

  /// After all the moves: the factor for `overshoot`. Only a linear iteration needs no `bound`.
  [[nodiscard]] Value factor(double share, bool bound) const {
    return bound ? cells_.keep(share / largest_) : cells_.keep(cells_.constant(share));
  }

  void overshoot(Iterate& iterate, const Value& factor) const {
    cells_(iterate.overshoot) *= factor;
    cells_(iterate.value) += cells_(iterate.overshoot);
  }

  /// Leaves the residual in the first two sums, for `residual_of`.
  void gather(const auto& masses) const {
    cells_.gather(0, masses * error_);
    cells_.gather(1, masses * alignment_);
  }

 private:
  Cells& cells_;
  Value error_;
  Value alignment_;
  Value largest_;  ///< Of the ways, and at least 1.
};

inline Residual residual_of(const Totals& totals) {
  return {totals.sums[0], totals.sums[1]};
}

/// out = a − scale × b.
void subtract(const Buffer& a, double scale, const Buffer& b, Buffer& out);

/// How a solve stands, over all of its levels.
struct Tally {
  Status status = Status::converged;
  double error = 0;
  std::int64_t iterations = 0;
};

struct Goal {
  double tolerance;
  std::int64_t max_iterations;  ///< On the tally.
  /// The iteration is no descent of a convex function, so momentum can keep it circling.
  bool may_circle = false;
  int patience = 0;  ///< If positive, this many iterations are enough, as for a coarse level.
};

/// The goal of a level that only starts the next one. It is stricter, since the smooth errors that
/// it leaves are the dearest to remove below.
Goal coarse_goal(double tolerance, std::int64_t max_iterations, int levels_up);

/// The share of the progress that a level takes, of those from `last` up.
Progress level_progress(const Progress& whole, int levels_up);

/// Repeats `step(share of momentum)` until the goal is met or cannot be.
/// True unless the tally's status has changed.
bool iterate(const std::function<Residual(double share)>& step, const Goal& goal,
             const Progress& progress, Tally& tally);

/// Throws InputError unless the tolerance is positive and the limit is not negative.
void check_goal(double tolerance, int max_iterations);

}  // namespace ot::entropic
