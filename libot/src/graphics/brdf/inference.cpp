#include <algorithm>
#include <atomic>
#include <cmath>

#include "core/parallel.hpp"
#include "entropic/descent.hpp"
#include "graphics/brdf/binned.hpp"
#include "ot/core/error.hpp"
#include "ot/entropic/coordinates.hpp"

namespace ot {
namespace {

using namespace brdf;

/// One channel of an incident direction and of those like it.
struct Problem {
  int in;
  int channel;
  std::vector<Vector> atoms;  ///< Each sums to 1.
  Vector albedos;
  Eigen::ArrayXd counts;  ///< Of the samples in each outgoing bin.
  Eigen::ArrayXd light;   ///< Their sum.

  [[nodiscard]] Closeness closeness(const Vector& model) const {
    const double total = (counts * model.array()).sum();
    if (!(light.sum() > 0 && total > 0)) return {0, Vector::Zero(model.size())};
    // A twentieth of the mean sample on both sides bounds what a dark one can cost.
    const Eigen::ArrayXd floor = counts * (0.05 / counts.sum()) + 1e-300;
    const Eigen::ArrayXd seen = counts * model.array() / total;
    const Eigen::ArrayXd logs = ((seen + floor) / (light / light.sum() + floor)).log();
    const double say = counts.sum();
    return {say * ((seen + floor) * logs).sum(),
            say / total * counts * (logs - (seen * logs).sum())};
  }

  [[nodiscard]] Vector blend(const Vector& weights) const {
    Vector sum = Vector::Zero(counts.size());
    for (Index s = 0; s < weights.size(); ++s) sum += weights[s] * atoms[s];
    return sum;
  }

  [[nodiscard]] double albedo(const Vector& model, const Vector& weights) const {
    const double total = (counts * model.array()).sum();
    return total > 0 ? std::min(light.sum() / total, std::max(albedos.maxCoeff(), 1.0))
                     : weights.dot(albedos);
  }
};

Problem make_problem(const std::vector<BinnedMaterial>& database, const BinnedMaterial& target,
                     const Measured& measured, int period, int in, int channel) {
  const DirectionBins& bins = target.bins;
  const Eigen::ArrayXd zero = Eigen::ArrayXd::Zero(bins.count());
  Problem problem{in, channel, {}, Vector(database.size()), zero, zero};
  for (const BinnedMaterial& member : database) {
    const Vector row = member.light[channel].row(in).array() + 1e-12;
    problem.albedos[std::ssize(problem.atoms)] = row.sum();
    problem.atoms.emplace_back(row / row.sum());
  }
  for (int steps = 0; steps < bins.spokes; steps += period) {
    for (int out = 0; out < bins.count(); ++out) {
      if (!measured(bins.turned(in, steps), bins.turned(out, steps))) continue;
      const double sample = target.light[channel](bins.turned(in, steps), bins.turned(out, steps));
      if (!(sample >= 0 && sample < 1e30))
        throw InputError("a measured sample is negative or not finite");
      problem.counts[out] += 1;
      problem.light[out] += sample;
    }
  }
  return problem;
}

MatrixSupport support_of(const DirectionBins& bins, double blur) {
  const Matrix costs = Matrix::NullaryExpr(bins.count(), bins.count(), [&](Index i, Index j) {
    const Direction a = bins.centre(static_cast<int>(i));
    const Direction b = bins.centre(static_cast<int>(j));
    return evaluate(Cost::sqgeodesic, {a.data(), 3}, {b.data(), 3});
  });
  // At the default blur this spares only moves past 145°, and lets the kernel be one table.
  const double epsilon = 2 * blur * blur;
  return {costs.cwiseMin(std::max(320 * epsilon, 6.4)), epsilon};
}

Vector linear_weights(const std::vector<Problem>& problems, Vector weights) {
  const auto objective = [&](const Vector& trial) {
    entropic::Evaluation total{0, Vector::Zero(trial.size())};
    for (const Problem& problem : problems) {
      const Closeness closeness = problem.closeness(problem.blend(trial));
      total.value += closeness.loss;
      for (Index s = 0; s < trial.size(); ++s)
        total.gradient[s] += problem.atoms[s].dot(closeness.gradient);
    }
    total.gradient.array() -= total.gradient.mean();
    return total;
  };
  entropic::SimplexDescent().minimize(objective, weights, 1e-3);
  return weights;
}

}  // namespace

Inference infer_material(const std::vector<BinnedMaterial>& database, const BinnedMaterial& target,
                         const Measured& measured, const InferenceOptions& options) {
  const DirectionBins& bins = target.bins;
  if (database.empty() || measured.rows() != bins.count() || measured.cols() != bins.count() ||
      std::ranges::count(database, bins, &BinnedMaterial::bins) != std::ssize(database)) {
    throw InputError("an inference needs a database, with the bins of the target and its samples");
  }
  if (!measured.any()) throw InputError("no sample was measured");
  Inference result{.weights = normalized_masses(options.weights, std::ssize(database), "weights")};
  BinnedMaterial& material = result.material;
  material.bins = bins;
  material.repeats = std::ranges::max(database, {}, &BinnedMaterial::repeats).repeats;
  material.light.fill(Matrix::Zero(bins.count(), bins.count()));

  // The first problems are a fair sample of all, for a first search.
  const int period = period_of(bins, material.repeats);
  std::vector<Problem> problems;
  for (int k = 0; k < 3 * bins.rings * period; ++k) {
    const int ring = k / 3 % bins.rings;
    const int spoke = (k / 3 / bins.rings + ring * period / bins.rings) % period;
    problems.push_back(
        make_problem(database, target, measured, period, ring * bins.spokes + spoke, k % 3));
  }
  const bool searches = options.weights.size() == 0 && database.size() > 1;
  std::vector<BarycenterSolver> solvers;
  if (options.linear) {
    if (searches) result.weights = linear_weights(problems, result.weights);
  } else {
    solvers.reserve(problems.size());
    solvers.emplace_back(support_of(bins, options.blur), problems[0].atoms);
    for (std::size_t k = 1; k < problems.size(); ++k)
      solvers.push_back(solvers[0].with(problems[k].atoms));
    const auto loss = [&](int k, const Vector& model) { return problems[k].closeness(model); };
    for (const bool all : {false, true}) {
      if (!searches || (!all && period < 8)) continue;
      const Coordinates found = coordinates(
          std::span(solvers).first(solvers.size() / (all ? 1 : 8)), loss, result.weights,
          {.tolerance = period == 1 ? 1e-3 : 5e-3,
           .progress = options.progress.part(all ? 0.2 : 0, all ? 0.9 : 0.2)});
      if (found.status != Status::converged) return {found.status};
      result.weights = found.weights;
    }
  }

  std::atomic<Status> status = Status::converged;
  parallel_for(static_cast<int>(problems.size()), 1, [&](int k) {
    const Problem& problem = problems[k];
    const Barycenter model =
        options.linear ? Barycenter{.masses = problem.blend(result.weights)}
                       : solvers[k].solve(result.weights,
                                          {.tolerance = 1e-3, .progress = {options.progress.stop}});
    if (model.status != Status::converged) {
      status = model.status;
      return;
    }
    set_alike(material.light[problem.channel], bins, problem.in, period,
              problem.albedo(model.masses, result.weights) * model.masses);
  });
  return status == Status::converged ? result : Inference{status};
}

}  // namespace ot
