#include "entropic/barycenters.hpp"

#include <fmt/format.h>

#include "entropic/dense_ladder.hpp"
#include "entropic/grid_ladder.hpp"
#include "ot/core/error.hpp"

namespace ot::entropic {

std::pair<std::unique_ptr<Ladder>, Index> make_ladder(const Support& support) {
  if (const auto* grid = std::get_if<GridSupport>(&support)) {
    if (!(grid->blur >= 0.05 && grid->blur <= 1e6)) {
      throw InputError(fmt::format("the blur must be from 0.05 to 1e6 cells, not {}", grid->blur));
    }
    const Index cells = checked_cells(grid->shape, "the grid");
    return {std::make_unique<GridLadder>(grid->shape, grid->shape, 2 * grid->blur * grid->blur),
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

Barycenters::Barycenters(const Support& support, const std::vector<Vector>& histograms) {
  Index count = 0;
  std::tie(ladder_, count) = make_ladder(support);
  set_histograms(histograms, count);
}

Barycenters::Barycenters(const Barycenters& other, const std::vector<Vector>& histograms)
    : ladder_(other.ladder_) {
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
      if (index > 0) masses = ladder_->coarsen_sources(index, masses);
      levels_[index].atoms[s].log_masses = log_of(masses);
    }
  });
}

/// Sets each g from the level above. What this level added to that estimate last time is added
/// again, so a small change of weights leaves little to do on any level.
void Barycenters::start_level(int index, bool debiased) {
  Level& level = levels_[index];
  const Index size = cells(index);
  const bool top = index + 1 == ladder_->levels();
  const std::unique_ptr<Kernel> bridge = top ? nullptr : ladder_->bridge(index + 1);
  level.for_atoms(active_, [&](int s) {
    Atom& atom = level.atoms[s];
    Field& g = atom.g.value;
    if (top) {
      if (g.size() == 0) g.setZero(size);
    } else {
      bridge->to_targets(levels_[index + 1].atoms[s].f, atom.sums);
      atom.sums *= -ladder_->epsilon(index + 1) / ladder_->epsilon(index);
      if (g.size() == 0) {
        g = atom.sums;
      } else {
        g += atom.sums - atom.estimate;
      }
      atom.estimate.swap(atom.sums);
    }
    atom.g.rest();
  });
  // Debiasing sharpens for as long as it runs, so it starts afresh to give a like result each time.
  level.debias.value.setZero(debiased ? size : 0);
  level.debias.rest();
  // The weighted mean of the g must equal the debiasing term.
  for_chunks(level.slack > 0 ? 0 : size, [&](Index start, Index count) {
    Chunk excess = Chunk::Zero(count);
    for (const int s : active_)
      excess += weights_[s] * level.atoms[s].g.value.segment(start, count);
    for (const int s : active_) level.atoms[s].g.value.segment(start, count) -= excess;
  });
  level.logs.resize(size);
}

Residual Barycenters::step(Level& level, double share) {
  level.for_atoms(active_, [&](int s) {
    Atom& atom = level.atoms[s];
    level.kernel->to_sources(atom.g.value, atom.f);
    subtract(atom.log_masses, 1, atom.f, atom.f);
    if (level.slack > 0) atom.f *= 1 - level.slack;
    level.kernel->to_targets(atom.f, atom.sums);
  });
  if (level.debiased()) level.kernel->to_targets(level.debias.value, level.logs);

  struct Totals {
    Residual residual;
    double mass = 0;
    Totals operator+(const Totals& other) const {
      return {residual + other.residual, mass + other.mass};
    }
  };
  const auto [residual, mass] = sum_chunks(level.logs.size(), [&](Index start, Index count) {
    const auto part = [&](Field& field) { return field.segment(start, count); };
    ChunkStep step(start, count);
    Chunk logs = Chunk::Zero(count);
    for (const int s : active_) logs += weights_[s] * part(level.atoms[s].sums);
    if (level.slack > 0) {
      // A power mean in place of the geometric one.
      Chunk mean = Chunk::Zero(count);
      Chunk top = Chunk::Constant(count, log_zero);
      for (const int s : active_)
        top = weights_[s] > 0 ? Chunk(top.max(part(level.atoms[s].sums))) : top;
      for (const int s : active_) {
        Chunk power = (level.slack * (part(level.atoms[s].sums) - top)).min(0);
        exponentiate(power.data(), count);
        mean += weights_[s] * power;
      }
      take_logarithms(mean.data(), count);
      logs = top + mean / level.slack;
    }
    if (level.debiased()) {
      step.move(level.debias, (logs - part(level.logs)) / 2, 1);
      logs += part(level.debias.value);
    }
    for (const int s : active_) {
      Atom& atom = level.atoms[s];
      // A gradient needs even the atoms of little or no weight to be solved.
      const double say = std::max(weights_[s], 0.1 / static_cast<double>(active_.size()));
      step.move(atom.g, (1 - level.slack) * (logs - part(atom.sums)) - part(atom.g.value), say);
    }
    const Chunk factor = step.factor(share, true);
    for (const int s : active_) step.overshoot(level.atoms[s].g, factor);
    if (level.debiased()) step.overshoot(level.debias, factor);
    part(level.logs) = logs;
    exponentiate(logs.data(), count);
    return Totals{step.residual(logs), logs.sum()};
  });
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
  const Field masses = exp_of(levels_[last].logs);
  return {Status::converged, masses / masses.sum(), tally.error, tally.iterations};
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
