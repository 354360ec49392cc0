#include "entropic/barycenters.hpp"

#include <fmt/format.h>

#include "entropic/dense_ladder.hpp"
#include "entropic/grid_ladder.hpp"
#include "ot/core/error.hpp"

namespace ot::entropic {
namespace {

/// Throws InputError if the support is not valid. Also returns the number of its places.
std::pair<std::unique_ptr<Ladder>, Index> make_ladder(const Support& support, Index histograms) {
  if (const auto* grid = std::get_if<GridSupport>(&support)) {
    if (!(grid->blur >= 0.05 && grid->blur <= 1e6)) {
      throw InputError(fmt::format("the blur must be from 0.05 to 1e6 cells, not {}", grid->blur));
    }
    const Index cells = checked_cells(grid->shape, "the grid");
    const double epsilon = 2 * grid->blur * grid->blur;
    // With a gradient, and the coarser levels.
    const double fields =
        (grid->shape.size() == 3 ? 14 : 18) * (static_cast<double>(histograms) + 2);
    return {std::make_unique<GridLadder>(grid->shape, grid->shape, epsilon,
                                         grid->device.claim({grid->shape, epsilon, fields})),
            cells};
  }
  const auto& [costs, epsilon] = std::get<MatrixSupport>(support);
  if (costs.size() == 0 || costs.rows() != costs.cols() ||
      !(costs.array().abs() < forbidden_cost).all() || !costs.isApprox(costs.transpose())) {
    throw InputError("the costs of a support must be a symmetric matrix of finite numbers");
  }
  check_epsilon(epsilon);
  auto ladder = std::make_unique<DenseLadder>(matrix_costs(costs), epsilon);
  ladder->share_tables(costs);
  return {std::move(ladder), costs.rows()};
}

}  // namespace

double normalize(const Buffer& logs, Buffer& masses) {
  masses.resize_like(logs);
  const double total = for_cells(logs, [&](auto& cells) {
                         cells(masses) = cells.exp(cells(logs));
                         cells.gather(0, cells(masses));
                       }).sums[0];
  assign(masses, logs, [&](auto& cells) { return cells(masses) / total; });
  return total;
}

Barycenters::Barycenters(const Support& support, const std::vector<Vector>& histograms,
                         Index room_for) {
  if (const auto* grid = std::get_if<GridSupport>(&support)) device_ = grid->device;
  Index count = 0;
  std::tie(ladder_, count) = make_ladder(support, std::max(std::ssize(histograms), room_for));
  set_histograms(histograms, count);
}

Barycenters::Barycenters(const Barycenters& other, const std::vector<Vector>& histograms)
    : device_(other.device_), ladder_(other.ladder_) {
  set_histograms(histograms, other.cells(0));
}

void Barycenters::set_histograms(const std::vector<Vector>& histograms, Index cells) {
  if (histograms.empty()) throw InputError("a barycenter needs at least one histogram");
  levels_.resize(ladder_->levels());
  for (Level& level : levels_) level.atoms.resize(histograms.size());
  parallel_for(static_cast<int>(histograms.size()), 1, [&](int s) {
    const std::string name = fmt::format("histogram {}", s);
    if (histograms[s].size() == 0) throw InputError(name + " is empty");
    Field masses = normalized_masses(histograms[s], cells, name).array();
    for (int index = 0; index < ladder_->levels(); ++index) {
      Field coarser =
          index + 1 < ladder_->levels() ? ladder_->coarsen_sources(index + 1, masses) : Field();
      levels_[index].atoms[s].log_masses =
          logs_on(ladder_->card(index), std::exchange(masses, std::move(coarser)));
    }
  });
}

/// Sets each g from the level above. What this level added to that estimate last time is added
/// again, so a small change of weights leaves little to do on any level.
void Barycenters::start_level(int index, bool debiased) {
  Level& level = levels_[index];
  const Buffer& like = level.atoms[0].log_masses;
  const bool top = index + 1 == ladder_->levels();
  const std::unique_ptr<Kernel> bridge = top ? nullptr : ladder_->bridge(index + 1);
  level.for_atoms(active_, [&](int s) {
    Atom& atom = level.atoms[s];
    Buffer& g = atom.g.value;
    const bool cold = g.empty();
    if (top) {
      if (cold) set_zero(g, like);
    } else {
      bridge->to_targets(levels_[index + 1].atoms[s].f, atom.sums);
      const double scale = -ladder_->epsilon(index + 1) / ladder_->epsilon(index);
      g.resize_like(like);
      for_cells(like, [&](auto& cells) {
        cells(atom.sums) *= scale;
        if (cold) {
          cells(g) = cells(atom.sums);
        } else {
          cells(g) += cells(atom.sums) - cells(atom.estimate);
        }
      });
      std::swap(atom.estimate, atom.sums);
    }
    atom.g.rest();
  });
  // Debiasing sharpens for as long as it runs, so it starts afresh to give a like result each time.
  level.debias = {};
  if (debiased) {
    set_zero(level.debias.value, like);
    level.debias.rest();
  }
  level.logs.resize_like(like);
  if (level.slack > 0) return;
  // The weighted mean of the g must equal the debiasing term.
  for_cells(like, [&](auto& cells) {
    auto excess = cells.keep(cells.constant(0));
    for (const int s : active_) excess += weights_[s] * cells(level.atoms[s].g.value);
    for (const int s : active_) cells(level.atoms[s].g.value) -= excess;
  });
}

/// The log of the weighted mean of the atoms' sums: geometric, or unbalanced, a power mean.
template <class Cells>
typename Cells::Value Barycenters::mean_sums(const Level& level, Cells& cells) const {
  const auto sums = [&](int s) { return cells(level.atoms[s].sums); };
  auto mean = cells.keep(cells.constant(0));
  if (level.slack == 0) {
    for (const int s : active_) mean += weights_[s] * sums(s);
    return mean;
  }
  auto top = cells.keep(cells.constant(log_zero));
  for (const int s : active_) {
    if (weights_[s] > 0) top = top.max(sums(s));
  }
  for (const int s : active_)
    mean += weights_[s] * cells.exp((level.slack * (sums(s) - top)).min(0));
  mean = top + cells.log(mean) / level.slack;
  return mean;
}

Residual Barycenters::step(Level& level, double share) {
  const double held = 1 - level.slack;
  level.for_atoms(active_, [&](int s) {
    Atom& atom = level.atoms[s];
    level.kernel->to_sources(atom.g.value, atom.f);
    assign(atom.f, atom.f,
           [&](auto& cells) { return held * (cells(atom.log_masses) - cells(atom.f)); });
    level.kernel->to_targets(atom.f, atom.sums);
  });
  if (level.debiased()) level.kernel->to_targets(level.debias.value, level.logs);

  const Totals totals = for_cells(level.logs, [&](auto& cells) {
    RelaxedStep step(cells);
    auto logs = mean_sums(level, cells);
    if (level.debiased()) {
      step.move(level.debias, (logs - cells(level.logs)) / 2, 1);
      logs += cells(level.debias.value);
    }
    for (const int s : active_) {
      Atom& atom = level.atoms[s];
      // A gradient needs even the atoms of little or no weight to be solved.
      const double say = std::max(weights_[s], 0.1 / static_cast<double>(active_.size()));
      step.move(atom.g, held * (logs - cells(atom.sums)) - cells(atom.g.value), say);
    }
    const auto factor = step.factor(share, true);
    for (const int s : active_) step.overshoot(level.atoms[s].g, factor);
    if (level.debiased()) step.overshoot(level.debias, factor);
    cells(level.logs) = logs;
    const auto masses = cells.keep(cells.exp(logs));
    step.gather(masses);
    cells.gather(2, masses);
  });
  const Residual residual = residual_of(totals);
  const double mass = totals.sums[2];
  if (level.slack > 0) return {mass > 1e-200 ? residual.error / mass : 1, residual.alignment};
  // Plans that have yet to meet have little common mass to weigh their mismatch by.
  return {std::max(residual.error, std::abs(mass - 1)), residual.alignment};
}

Barycenter Barycenters::solve(const Vector& weights, const BarycenterOptions& options, int last,
                              bool all_atoms) {
  check_goal(options.tolerance, options.max_iterations);
  const auto count = std::ssize(levels_[0].atoms);
  if (weights.size() != 0 && weights.size() != count) {
    throw InputError(fmt::format("{} weights for {} histograms", weights.size(), count));
  }
  if (!(options.rho > 0) || (options.debiased && std::isfinite(options.rho)))
    throw InputError("rho must be positive, and an unbalanced barycenter cannot be debiased");
  rho_ = options.rho;
  weights_ = normalized_masses(weights, count, "weights");
  active_.clear();
  for (int s = 0; s < count; ++s) {
    if (all_atoms || weights_[s] > 0) active_.push_back(s);
  }
  solved_level_ = -1;
  if (ladder_->card(last) != nullptr) device_.count_gpu_solve();
  Tally tally{.error = Transport::unknown};
  for (int index = ladder_->levels() - 1; index >= last; --index) {
    Level& level = levels_[index];
    Goal goal = index == last
                    ? Goal{options.tolerance, options.max_iterations}
                    : coarse_goal(options.tolerance, options.max_iterations, index - last);
    goal.may_circle = options.debiased;
    if (!level.kernel || level.precision != precision_for(goal.tolerance)) {
      level.precision = precision_for(goal.tolerance);
      level.kernel = ladder_->kernel(index, level.precision);
    }
    level.slack = ladder_->epsilon(index) / (rho_ + ladder_->epsilon(index));
    start_level(index, options.debiased);
    level_iterations_ = -tally.iterations;
    if (!iterate([&](double share) { return step(level, share); }, goal,
                 level_progress(options.progress, index - last), tally)) {
      return {tally.status, {}, tally.error, tally.iterations};
    }
  }
  solved_level_ = last;
  level_iterations_ += tally.iterations;
  Buffer masses;
  normalize(levels_[last].logs, masses);
  return {Status::converged, std::move(masses).read(), tally.error, tally.iterations};
}

}  // namespace ot::entropic

namespace ot {

BarycenterSolver::BarycenterSolver(const Support& support, const std::vector<Vector>& histograms)
    : engine_(std::make_unique<entropic::Barycenters>(support, histograms)) {}
BarycenterSolver::BarycenterSolver(std::unique_ptr<entropic::Barycenters> made)
    : engine_(std::move(made)) {}
BarycenterSolver::BarycenterSolver(BarycenterSolver&&) noexcept = default;
BarycenterSolver& BarycenterSolver::operator=(BarycenterSolver&&) noexcept = default;
BarycenterSolver::~BarycenterSolver() = default;

BarycenterSolver BarycenterSolver::with(const std::vector<Vector>& histograms) const {
  return BarycenterSolver(std::make_unique<entropic::Barycenters>(*engine_, histograms));
}

Barycenter BarycenterSolver::solve(const Vector& weights, const BarycenterOptions& options) {
  return engine_->solve(weights, options, 0, false);
}

BarycenterGradient BarycenterSolver::gradient(const Vector& by_masses,
                                              const BarycenterOptions& options) {
  return engine_->gradient(by_masses, options, 0, true);
}

Barycenter barycenter(const Support& support, const std::vector<Vector>& histograms,
                      const Vector& weights, const BarycenterOptions& options) {
  return BarycenterSolver(support, histograms).solve(weights, options);
}

}  // namespace ot
