// The gradient of a function of the barycenter, by differentiating at the fixed point.
//
// Let R average a field over each source's row of an atom's plan, Q over each target's column, and
// S over a row of the barycenter's plan to itself. Given the function's gradient u, solve
//   y − Q R y = z for each atom,   Σ weight × y = u + t,   t + S t = z if debiased, or else t = 0.
// Then the gradient by an atom's weight is −Σ barycenter × z × g, and by its histogram weight × R
// y. This is the barycenter's own iteration made linear, and it keeps no history. Its smooth
// errors fade slowly, so multigrid cycles remove them, with the plans of the coarser levels.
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
  /// Without `by_masses`, it serves the level below.
  Adjoint(const Ladder& ladder, std::vector<Level>& levels, int index, const Vector& weights,
          const std::vector<int>& active, const Vector& by_masses)
      : ladder_(ladder),
        index_(index),
        level_(levels[index]),
        weights_(weights),
        active_(active),
        work_(level_.atoms.size()),
        mass_(normalize(level_.logs, masses_)) {
    set_zero(z_, masses_);
    level_.for_atoms(active_, [&](int s) {
      level_.kernel->to_sources(level_.atoms[s].g.value, work_[s].row_sums);
    });
    if (by_masses.size() > 0) {
      start(by_masses);
    } else {
      set_zero(u_, masses_);
    }
  }

  /// Lets steps correct, where the levels above can help. On a card, plain steps cost less than the
  /// copies that a correction needs.
  void use_levels(std::vector<Level>& levels) {
    if (index_ + 1 == ladder_.levels() || level_.slack > 0 || level_.debiased() ||
        masses_.card() != nullptr)
      return;
    coarser_ = std::make_unique<Adjoint>(ladder_, levels, index_ + 1, weights_, active_, Vector());
    coarser_->use_levels(levels);
  }

  /// Steps remove rough errors. One that `corrects` removes the smooth ones too.
  void step(bool corrects) {
    level_.for_atoms(active_, [&](int s) {
      Work& work = work_[s];
      there_and_back(s, level_.atoms[s].adjoint.value, work.rows, work.columns);
      if (work.forcing.size() > 0) work.columns.field() += work.forcing;
    });
    if (corrects && coarser_) correct();
    Iterate& t = level_.debias_adjoint;
    if (level_.debiased())
      average(*level_.kernel, &Kernel::to_targets, level_.debias.value, self_sums_, t.value,
              scratch_, self_means_);
    const double damping = std::pow(1 - level_.slack, 2);
    const double share = momentum_.share();
    momentum_.record(residual_of(for_cells(u_, [&](auto& cells) {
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
    })));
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
    Field forcing;   ///< On a coarser level, what the one below has left to solve for.
    Buffer correction;
  };

  /// From the last gradient's solution, changed to meet the new constraint.
  void start(const Vector& by_masses) {
    u_ = Buffer(by_masses.array(), masses_.card());
    const double mean = mean_of(u_);
    if (level_.debiased()) {
      level_.kernel->to_targets(level_.debias.value, self_sums_);
      resume(level_.debias_adjoint);
    }
    for (const int s : active_) {
      resume(level_.atoms[s].adjoint);
      if (level_.slack > 0)
        assign(work_[s].shares, u_, [&](auto& cells) { return shares(cells, s); });
    }
    for_cells(u_, [&](auto& cells) {
      cells(u_) -= mean;
      if (level_.slack > 0) return;
      auto missing = cells.keep(cells(u_));
      for (const int s : active_) missing -= weights_[s] * cells(level_.atoms[s].adjoint.value);
      for (const int s : active_) cells(level_.atoms[s].adjoint.value) += missing;
    });
  }

  /// R y and Q R y.
  void there_and_back(int s, const Buffer& y, Buffer& rows, Buffer& columns) const {
    const Atom& atom = level_.atoms[s];
    Buffer scratch;
    average(*level_.kernel, &Kernel::to_sources, atom.g.value, work_[s].row_sums, y, scratch, rows);
    average(*level_.kernel, &Kernel::to_targets, atom.f, atom.sums, rows, scratch, columns);
  }

  /// Solves for the residual on the coarser level, and goes as far that way as helps. It keeps
  /// `columns` up to date, but not `rows`.
  void correct() {
    const Field& masses = masses_.field();
    Field z = u_.field();
    for (const int s : active_) z -= weights_[s] * work_[s].columns.field();
    const auto residual = [&](int s) {
      return masses * (work_[s].columns.field() + z - level_.atoms[s].adjoint.value.field());
    };
    const auto for_all = [&](const auto& body) {
      parallel_for(static_cast<int>(active_.size()), 1, [&](int k) { body(active_[k]); });
    };
    for_all([&](int s) { coarser_->pose(s, ladder_.coarsen_targets(index_ + 1, residual(s))); });
    coarser_->cycle();
    Vector gains = Vector::Zero(weights_.size());
    Vector curvatures = gains;
    for_all([&](int s) {
      Work& work = work_[s];
      work.correction = Buffer(
          ladder_.refine_targets(index_ + 1, coarser_->level_.atoms[s].adjoint.value.field()));
      Buffer rows;
      there_and_back(s, work.correction, rows, work.rows);
      const Field& way = work.correction.field();
      gains[s] = (residual(s) * way).sum();
      curvatures[s] = (masses * way * (way - work.rows.field())).sum();
    });
    const double gain = weights_.dot(gains);
    const double curvature = weights_.dot(curvatures);
    if (!(gain > 0 && curvature > 0)) return;
    // On smooth fields, 1 − Q R is proportional to ε.
    const double expected = ladder_.epsilon(index_ + 1) / ladder_.epsilon(index_);
    const double length = std::min(gain / curvature, 2 * expected);
    for_all([&](int s) {
      level_.atoms[s].adjoint.value.field() += length * work_[s].correction.field();
      work_[s].columns.field() += length * work_[s].rows.field();
    });
  }

  /// Takes a residual times the masses.
  void pose(int s, const Field& residual) {
    const Field& masses = masses_.field();
    // Cells that are nearly empty have no say in how far a correction goes, so they start none.
    Field& forcing = work_[s].forcing =
        residual / (masses + 1e-4 / static_cast<double>(masses.size()));
    forcing -= (masses * forcing).sum();
    Iterate& y = level_.atoms[s].adjoint;
    set_zero(y.value, u_);
    y.rest();
  }

  void cycle() {
    momentum_ = {};
    for (int count = 1; count <= (coarser_ ? 9 : 20); ++count) step(count == 5);
  }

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

  const Ladder& ladder_;
  int index_;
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
  Momentum momentum_;
  std::unique_ptr<Adjoint> coarser_;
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
  Adjoint adjoint(*ladder_, levels_, solved_level_, weights_, weighted, by_masses);
  if (patience == 0) adjoint.use_levels(levels_);

  // Residuals hide the slow, smooth errors that matter most here, so the answer itself is watched,
  // over ever longer stretches.
  BarycenterGradient result;
  Vector before;
  bool corrects = false;
  for (int count = 1, check = 3;; ++count) {
    if (options.progress.cancelled()) return {Status::cancelled};
    if (count > options.max_iterations) return {Status::iteration_limit};
    adjoint.step(std::exchange(corrects, false));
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
    corrects = true;
  }
  for (int s = 0; by_histograms && s < weights_.size(); ++s)
    result.histograms.push_back(adjoint.by_histogram(s));
  return result;
}

}  // namespace ot::entropic
