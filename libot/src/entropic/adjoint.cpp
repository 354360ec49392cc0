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
        work_(level.atoms.size()),
        mass_(normalize(level.logs, masses_)),
        u_(by_masses.array(), masses_.card()) {
    const double mean = mean_of(u_);
    set_zero(z_, u_);
    if (level.debiased()) {
      level.kernel->to_targets(level.debias.value, self_sums_);
      resume(level.debias_adjoint);
    }
    for (const int s : active_) {
      resume(level.atoms[s].adjoint);
      if (level.slack > 0)
        assign(work_[s].shares, u_, [&](auto& cells) { return shares(cells, s); });
    }
    for_cells(u_, [&](auto& cells) {
      cells(u_) -= mean;
      if (level.slack > 0) return;
      auto missing = cells.keep(cells(u_));
      for (const int s : active_) missing -= weights_[s] * cells(level.atoms[s].adjoint.value);
      for (const int s : active_) cells(level.atoms[s].adjoint.value) += missing;
    });
    level.for_atoms(active_, [&](int s) {
      level.kernel->to_sources(level.atoms[s].g.value, work_[s].row_sums);
    });
  }

  Residual step(double share) {
    const Kernel& kernel = *level_.kernel;
    level_.for_atoms(active_, [&](int s) {
      const Atom& atom = level_.atoms[s];
      Work& work = work_[s];
      Buffer scratch;
      average(kernel, &Kernel::to_sources, atom.g.value, work.row_sums, atom.adjoint.value, scratch,
              work.rows);
      average(kernel, &Kernel::to_targets, atom.f, atom.sums, work.rows, scratch, work.columns);
    });
    Iterate& t = level_.debias_adjoint;
    if (level_.debiased())
      average(kernel, &Kernel::to_targets, level_.debias.value, self_sums_, t.value, scratch_,
              self_means_);
    const double damping = std::pow(1 - level_.slack, 2);
    return residual_of(for_cells(u_, [&](auto& cells) {
      RelaxedStep step(cells);
      auto z = cells(z_);
      z = cells(u_);
      for (const int s : active_) {
        if (level_.slack > 0) {
          z -= weights_[s] * damping * cells(work_[s].shares) * cells(work_[s].columns);
        } else {
          z -= weights_[s] * cells(work_[s].columns);
        }
      }
      if (level_.debiased()) {
        step.move(t, (z - cells(self_means_)) / 2, 1);
        z += cells(t.value);
      }
      const auto factor = step.factor(share, false);
      for (const int s : active_) {
        Iterate& y = level_.atoms[s].adjoint;
        step.move(y, damping * cells(work_[s].columns) + z - cells(y.value), weights_[s]);
        step.overshoot(y, factor);
      }
      if (level_.debiased()) step.overshoot(t, factor);
      step.gather(cells(masses_));
    }));
  }

  [[nodiscard]] Vector by_weights() const {
    // The mean of z is 0 but for rounding, which the large constant in a g would magnify.
    const double mean = mean_of(z_);
    Vector gradient(level_.atoms.size());
    for (int s = 0; s < gradient.size(); ++s) {
      gradient[s] =
          for_cells(z_, [&](auto& cells) {
            if (level_.slack > 0) {
              cells.gather(0, cells(masses_) * cells(z_) * (shares(cells, s) - 1) / level_.slack);
            } else {
              cells.gather(0, cells(masses_) * (mean - cells(z_)) * cells(level_.atoms[s].g.value));
            }
          }).sums[0];
    }
    return gradient.array() - gradient.mean();
  }

  [[nodiscard]] Vector by_histogram(int s) const {
    if (weights_[s] == 0) return Vector::Zero(u_.size());
    Buffer scaled;
    scaled.resize_like(u_);
    for_cells(u_, [&](auto& cells) {
      cells(scaled) = weights_[s] * cells(work_[s].rows);
      if (level_.slack == 0) return;
      // Times the plan's marginal over the histogram, and over the barycenter's own mass.
      cells(scaled) *=
          (1 - level_.slack) / mass_ *
          cells.exp((level_.slack * (cells(work_[s].row_sums) - cells(level_.atoms[s].log_masses)))
                        .min(50));
    });
    const Field gradient = std::move(scaled).read();
    return gradient - gradient.mean();
  }

 private:
  struct Work {
    Buffer row_sums;
    Buffer rows;     ///< R y
    Buffer columns;  ///< Q R y
    Buffer shares;   ///< If it is unbalanced.
  };

  template <class Cells>
  typename Cells::Value shares(Cells& cells, int s) const {
    return cells.keep(
        cells.exp((level_.slack * (cells(level_.atoms[s].sums) - cells(level_.logs))).min(50)));
  }

  /// Under the barycenter's masses.
  [[nodiscard]] double mean_of(const Buffer& values) const {
    return for_cells(values, [&](auto& cells) { cells.gather(0, cells(masses_) * cells(values)); })
        .sums[0];
  }

  void resume(Iterate& iterate) const {
    if (iterate.value.empty() || level_.debiased()) set_zero(iterate.value, u_);
    iterate.rest();
  }

  Level& level_;
  const Vector& weights_;
  const std::vector<int>& active_;
  std::vector<Work> work_;
  Buffer masses_;
  double mass_;  ///< Before `masses_` were scaled to sum to 1.
  Buffer u_;
  Buffer z_;
  Buffer self_sums_;
  Buffer self_means_;
  Buffer scratch_;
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
