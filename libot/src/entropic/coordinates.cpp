#include "ot/entropic/coordinates.hpp"

#include "entropic/barycenters.hpp"
#include "entropic/losses.hpp"
#include "ot/core/error.hpp"

namespace ot {
namespace {

using namespace entropic;

BarycenterOptions solve_options(const CoordinatesOptions& options, const Progress& progress) {
  return {.debiased = options.debiased,
          .tolerance = std::min(options.tolerance * (options.debiased ? 2.5 : 0.5), 1e-3),
          .progress = progress};
}

Status count_evaluation(Coordinates& result, const CoordinatesOptions& options) {
  if (result.evaluations >= options.max_evaluations) return Status::iteration_limit;
  ++result.evaluations;
  return Status::converged;
}

/// A loss of the barycenter, with its gradient by the weights. `steepest`, the largest such
/// gradient so far, sets the scale of errors. A loss that gives nothing has been cut short.
template <class Function>
Pulled pull_back(Barycenters& engine, int level, const Vector& weights, const Function& loss,
                 const CoordinatesOptions& search, double steepest) {
  BarycenterOptions options = solve_options(search, {search.progress.stop});
  const Barycenter barycenter = engine.solve(weights, options, level, true);
  if (barycenter.status != Status::converged) return {barycenter.status};
  const std::optional<Evaluation> closeness = loss(barycenter.masses);
  if (!closeness) return {Status::cancelled};
  options.tolerance = 0.02;
  BarycenterGradient gradient =
      engine.gradient(closeness->gradient, options, search.tolerance * steepest, false);
  return {gradient.status, {closeness->value, std::move(gradient.weights)}};
}

class Search {
 public:
  Search(const Support& support, const std::vector<Vector>& histograms, const Vector& target,
         const CoordinatesOptions& options)
      : options_(options), engine_(support, histograms) {
    if (target.size() == 0) throw InputError("the target is empty");
    targets_.emplace_back(normalized_masses(target, engine_.cells(0), "target"));
    for (int level = 1; level < engine_.ladder().levels(); ++level) {
      targets_.push_back(engine_.ladder().coarsen_targets(level, targets_.back()));
    }
    result_.weights =
        Vector::Constant(std::ssize(histograms), 1.0 / static_cast<double>(histograms.size()));
  }

  Coordinates run() {
    const int top = engine_.ladder().levels() - 1;
    int last = 0;
    while (last < top && engine_.cells(last) > options_.max_search_cells) ++last;
    // Grids of a few cells a side see too little of the shapes to be worth a search.
    const int first = std::max(last, top - 1);
    SimplexDescent descent;
    for (int level = first; level >= last && result_.weights.size() > 1; --level) {
      const Progress progress =
          level_progress(options_.progress.part(0, last > 0 ? 0.6 : 1), level - last);
      const double tolerance = options_.tolerance * (level == last ? 1 : 10);
      int count = 0;
      const auto objective = [&](const Vector& weights) {
        progress.report(1 - std::pow(0.85, count++), "Finding the weights");
        return evaluate(weights, level);
      };
      if (!descent.minimize(objective, result_.weights, tolerance)) return failure();
    }
    Barycenter final = engine_.solve(
        result_.weights, solve_options(options_, options_.progress.part(last > 0 ? 0.6 : 1, 1)), 0,
        false);
    const std::optional<Evaluation> closeness =
        check(final.status) ? loss(final.masses, 0) : std::nullopt;
    if (!closeness) return failure();
    result_.loss = closeness->value;
    result_.barycenter = std::move(final.masses);
    return std::move(result_);
  }

 private:
  [[nodiscard]] Coordinates failure() const {
    return {.status = result_.status, .evaluations = result_.evaluations};
  }

  bool check(Status status) {
    result_.status = status;
    return status == Status::converged;
  }

  /// With its gradient by the masses. On every level it estimates the loss on the finest.
  std::optional<Evaluation> loss(const Vector& masses, int level) {
    if (options_.loss == Loss::wasserstein) {
      const auto [status, evaluation] =
          divergence(engine_.ladder(), level, masses, targets_[level],
                     solve_options(options_, {}).tolerance, options_.progress.stop);
      return check(status) ? std::optional(evaluation) : std::nullopt;
    }
    const double scale =
        static_cast<double>(engine_.cells(level)) / static_cast<double>(engine_.cells(0));
    if (!options_.debiased) return pointwise(options_.loss, masses, targets_[level], scale);
    const std::unique_ptr<Kernel> kernel = engine_.ladder().kernel(level, Precision::full);
    Card* card = engine_.ladder().card(level);
    const Buffer flat(Field::Zero(masses.size()), card);
    Buffer totals;
    Buffer scratch;
    kernel->to_targets(flat, totals);
    const auto blurred = [&](const Field& sharp) {
      Buffer logs = logs_on(card, sharp);
      subtract(logs, 1, totals, logs);
      kernel->to_targets(logs, scratch);
      return exp_of(scratch.read());
    };
    const Evaluation soft =
        pointwise(options_.loss, blurred(masses), blurred(targets_[level]), scale);
    Buffer gradient;
    average(*kernel, &Kernel::to_targets, flat, totals, Buffer(soft.gradient.array(), card),
            scratch, gradient);
    return Evaluation{soft.value, std::move(gradient).read()};
  }

  std::optional<Evaluation> evaluate(const Vector& weights, int level) {
    if (!check(count_evaluation(result_, options_))) return {};
    const Pulled pulled = pull_back(
        engine_, level, weights, [&](const Vector& masses) { return loss(masses, level); },
        options_, steepest_);
    if (result_.status != Status::converged || !check(pulled.status)) return {};
    steepest_ = std::max(steepest_, pulled.evaluation.gradient.norm());
    return pulled.evaluation;
  }

  const CoordinatesOptions& options_;
  Barycenters engine_;
  std::vector<Field> targets_;  ///< By level.
  double steepest_ = 0;         ///< The largest gradient so far, which sets the scale of errors.
  Coordinates result_;
};

}  // namespace

Coordinates coordinates(const Support& support, const std::vector<Vector>& histograms,
                        const Vector& target, const CoordinatesOptions& options) {
  check_goal(options.tolerance, options.max_evaluations);
  return Search(support, histograms, target, options).run();
}

Coordinates coordinates(std::span<BarycenterSolver> solvers, const LossFunction& loss,
                        const Vector& start, const CoordinatesOptions& options) {
  check_goal(options.tolerance, options.max_evaluations);
  if (solvers.empty() || start.size() == 0)
    throw InputError("a search needs a solver and weights to start from");
  Coordinates result{.loss = HUGE_VAL};
  std::vector<Pulled> parts(solvers.size());
  double steepest = 0;
  const auto objective = [&](const Vector& weights) -> std::optional<Evaluation> {
    options.progress.report(1 - std::pow(0.85, result.evaluations), "Finding the weights");
    result.status = count_evaluation(result, options);
    if (result.status != Status::converged) return {};
    parallel_for(static_cast<int>(solvers.size()), 1, [&](int k) {
      const auto own = [&](const Vector& masses) {
        Closeness closeness = loss(k, masses);
        return Evaluation{closeness.loss, std::move(closeness.gradient)};
      };
      parts[k] = pull_back(solvers[k].engine(), 0, weights, own, options,
                           steepest / static_cast<double>(solvers.size()));
    });
    Evaluation total{0, Vector::Zero(weights.size())};
    for (const auto& [status, evaluation] : parts) {
      result.status = status;
      if (status != Status::converged) return {};
      total.value += evaluation.value;
      total.gradient += evaluation.gradient;
    }
    steepest = std::max(steepest, total.gradient.norm());
    result.loss = std::min(result.loss, total.value);
    return total;
  };
  Vector weights = normalized_masses(start, start.size(), "weights");
  if (!SimplexDescent().minimize(objective, weights, options.tolerance))
    return {.status = result.status, .evaluations = result.evaluations};
  result.weights = std::move(weights);
  return result;
}

}  // namespace ot
