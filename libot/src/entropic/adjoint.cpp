// The gradient of a function of the barycenter, by differentiating at the fixed point.
//
// Let R average a field over each source's row of an atom's plan, Q over each target's column, and
// S over a row of the barycenter's plan to itself. Given the function's gradient u, solve
//   y − Q R y = z for each atom,   Σ weight × y = u + t,   t + S t = z if debiased, or else t = 0.
// Then the gradient by an atom's weight is −Σ barycenter × z × g, and by its histogram weight × R
// y. This is the barycenter's own iteration made linear, and it keeps no history.
//
// Unbalanced, with τ = 1 − slack, Q R has a factor τ², and each weight is scaled in each cell by
// its plan's share of the barycenter there, exp(−g × slack / τ).

#include <fmt/format.h>

#include "entropic/barycenters.hpp"
#include "ot/core/error.hpp"

namespace ot::entropic {
namespace {

class Adjoint {
 public:
  Adjoint(Level& level, const Vector& weights, const std::vector<int>& active,
          const Vector& by_masses)
      : level_(level),
        weights_(weights),
        active_(active),
        masses_(exp_of(level.logs)),
        work_(level.atoms.size()) {
    masses_ /= masses_.sum();
    u_ = by_masses.array() - (by_masses.array() * masses_).sum();
    z_.setZero(u_.size());
    Field missing = u_;
    if (level.debiased()) {
      level.kernel->to_targets(level.debias.value, self_sums_);
      resume(level.debias_adjoint);
      missing += level.debias_adjoint.value;
    }
    for (const int s : active_) {
      resume(level.atoms[s].adjoint);
      missing -= weights_[s] * level.atoms[s].adjoint.value;
    }
    level.for_atoms(active_, [&](int s) {
      if (level.slack > 0) {
        work_[s].shares = shares_of(s);
      } else {
        level.atoms[s].adjoint.value += missing;
      }
      level.kernel->to_sources(level.atoms[s].g.value, work_[s].row_sums);
    });
  }

  Residual step(double share) {
    const auto to_sources = [&](const Field& in, Field& out) {
      level_.kernel->to_sources(in, out);
    };
    const auto to_targets = [&](const Field& in, Field& out) {
      level_.kernel->to_targets(in, out);
    };
    level_.for_atoms(active_, [&](int s) {
      const Atom& atom = level_.atoms[s];
      Work& work = work_[s];
      Field scratch;
      average(to_sources, atom.g.value, work.row_sums, atom.adjoint.value, scratch, work.rows);
      average(to_targets, atom.f, atom.sums, work.rows, scratch, work.columns);
      if (level_.slack > 0) work.columns *= std::pow(1 - level_.slack, 2);
    });
    Iterate& t = level_.debias_adjoint;
    if (level_.debiased())
      average(to_targets, level_.debias.value, self_sums_, t.value, scratch_, self_means_);
    return sum_chunks(u_.size(), [&](Index start, Index count) {
      const auto part = [&](Field& field) { return field.segment(start, count); };
      ChunkStep step(start, count);
      Chunk z = part(u_);
      for (const int s : active_) {
        if (level_.slack > 0) {
          z -= weights_[s] * part(work_[s].shares) * part(work_[s].columns);
        } else {
          z -= weights_[s] * part(work_[s].columns);
        }
      }
      if (level_.debiased()) {
        step.move(t, (z - part(self_means_)) / 2, 1);
        z += part(t.value);
      }
      part(z_) = z;
      const Chunk factor = step.factor(share, false);
      for (const int s : active_) {
        Iterate& y = level_.atoms[s].adjoint;
        step.move(y, part(work_[s].columns) + z - part(y.value), weights_[s]);
        step.overshoot(y, factor);
      }
      if (level_.debiased()) step.overshoot(t, factor);
      return step.residual(part(masses_));
    });
  }

  [[nodiscard]] Vector by_weights() const {
    // The mean of z is 0 but for rounding, which the large constant in a g would magnify.
    const Field pull = masses_ * (z_ - (masses_ * z_).sum());
    Vector gradient(level_.atoms.size());
    for (Index s = 0; s < gradient.size(); ++s)
      gradient[s] = level_.slack > 0 ? (masses_ * z_ * (shares_of(s) - 1)).sum() / level_.slack
                                     : -(pull * level_.atoms[s].g.value).sum();
    return gradient.array() - gradient.mean();
  }

  [[nodiscard]] Vector by_histogram(int s) const {
    if (weights_[s] == 0) return Vector::Zero(u_.size());
    Field gradient = weights_[s] * work_[s].rows;
    if (level_.slack > 0) {
      // Times the plan's marginal over the histogram, and over the barycenter's own mass.
      const Atom& atom = level_.atoms[s];
      gradient *= (1 - level_.slack) / exp_of(level_.logs).sum() *
                  exp_of((-level_.slack * (atom.log_masses - work_[s].row_sums)).min(50));
    }
    return gradient - gradient.mean();
  }

 private:
  struct Work {
    Field row_sums;
    Field rows;     ///< R y
    Field columns;  ///< Q R y
    Field shares;   ///< If it is unbalanced.
  };

  [[nodiscard]] Field shares_of(Index s) const {
    return exp_of((level_.slack * (level_.atoms[s].sums - level_.logs)).min(50));
  }

  void resume(Iterate& iterate) const {
    if (iterate.value.size() == 0 || level_.debiased()) iterate.value.setZero(u_.size());
    iterate.rest();
  }

  Level& level_;
  const Vector& weights_;
  const std::vector<int>& active_;
  Field masses_;
  Field u_;
  Field z_;
  Field self_sums_;
  Field self_means_;
  Field scratch_;
  std::vector<Work> work_;
};

}  // namespace

BarycenterGradient Barycenters::gradient(const Vector& by_masses, const BarycenterOptions& options,
                                         double floor, bool by_histograms, int patience) {
  check_goal(options.tolerance, options.max_iterations);
  if (solved_level_ < 0) throw InputError("a gradient needs a solve that has converged");
  if (by_masses.size() != cells(solved_level_) || !by_masses.allFinite()) {
    throw InputError(
        fmt::format("the gradient by the masses must be {} finite numbers", cells(solved_level_)));
  }
  if (std::ssize(active_) < weights_.size()) {
    BarycenterOptions again = options;
    again.rho = rho_;
    again.debiased = levels_[solved_level_].debiased();
    const Status status = solve(Vector(weights_), again, solved_level_, true).status;
    if (status != Status::converged) return {status};
  }
  // An atom of weight 0 has a gradient, but no say in the others'.
  std::vector<int> weighted = active_;
  std::erase_if(weighted, [&](int s) { return weights_[s] == 0; });
  Adjoint adjoint(levels_[solved_level_], weights_, weighted, by_masses);

  // Residuals hide the slow, smooth errors that matter most here, so the answer itself is watched,
  // over ever longer stretches.
  BarycenterGradient result;
  Momentum momentum;
  Vector before;
  for (int count = 1, check = 3;; ++count) {
    if (options.progress.cancelled()) return {Status::cancelled};
    if (count > options.max_iterations) return {Status::iteration_limit};
    momentum.record(adjoint.step(momentum.share()));
    // Debiasing is a deconvolution, cut short. Its derivative must be cut short alike.
    const bool matched =
        count == patience || (levels_[solved_level_].debiased() &&
                              count >= std::max<std::int64_t>(level_iterations_, 5));
    if (count < check && !matched) continue;
    check += std::max(3, check / 3);
    result.weights = adjoint.by_weights();
    const double noise = (levels_[solved_level_].precision == Precision::single ? 1e-6 : 1e-12) *
                         (by_masses.maxCoeff() - by_masses.minCoeff());
    if (matched) break;
    if (before.size() > 0 && (result.weights - before).norm() <=
                                 options.tolerance * result.weights.norm() + floor + noise)
      break;
    before = result.weights;
  }
  for (int s = 0; by_histograms && s < weights_.size(); ++s)
    result.histograms.push_back(adjoint.by_histogram(s));
  return result;
}

}  // namespace ot::entropic
