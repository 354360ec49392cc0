#include "dictionary/objective.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_reduce.h>

#include "entropic/losses.hpp"
#include "ot/core/error.hpp"

namespace ot::dictionary {
namespace {

using namespace entropic;

Matrix normalized_rows(Matrix rows, std::string_view name) {
  for (Index i = 0; i < rows.rows(); ++i)
    rows.row(i) = normalized_masses(rows.row(i), rows.cols(), fmt::format("{} {}", name, i));
  return rows;
}

Vector first_of(const Matrix& inputs) {
  if (inputs.size() == 0) throw InputError("a dictionary needs at least one input");
  return inputs.row(0);
}

}  // namespace

Objective::Objective(const Support& support, const Matrix& inputs, const DictionaryOptions& options)
    : inputs_(normalized_rows(inputs, "input")),
      loss_(options.loss),
      rho_(options.rho),
      by_atoms_(options.learns_atoms),
      shared_(support, {first_of(inputs_)},
              inputs_.rows() *
                  (options.start.atoms.size() > 0 ? options.start.atoms.rows() : options.atoms)) {}

Vector Objective::distances(const Vector& from) const {
  const Ladder& ladder = shared_.ladder();
  int level = 0;
  while (level + 1 < ladder.levels() && shared_.cells(level) > 300) ++level;
  const auto coarse = [&](Field masses) {
    for (int k = 1; k <= level; ++k) masses = ladder.coarsen_sources(k, masses);
    return masses;
  };
  const Field source = coarse(from);
  Vector all(inputs_.rows());
  parallel_for(static_cast<int>(all.size()), 1, [&](int i) {
    all[i] = std::max(
        divergence(ladder, level, source, coarse(inputs_.row(i)), 1e-4, {}).evaluation.value, 0.0);
  });
  return all;
}

Dictionary Objective::first_guess(const Dictionary& start, int atoms) const {
  const bool given = start.atoms.size() > 0;
  if (given && start.atoms.cols() != inputs_.cols())
    throw InputError(fmt::format("the atoms have {} masses, but the inputs have {}",
                                 start.atoms.cols(), inputs_.cols()));
  Dictionary guess{given ? normalized_rows(start.atoms, "atom") : Matrix(atoms, inputs_.cols())};
  if (start.weights.size() > 0) {
    if (!given || start.weights.rows() != inputs_.rows() ||
        start.weights.cols() != start.atoms.rows())
      throw InputError("the starting weights need a row for each input and a column for each atom");
    guess.weights = normalized_rows(start.weights, "row of weights");
    return guess;
  }
  const Vector mean = inputs_.colwise().mean();
  Matrix apart(inputs_.rows(), guess.atoms.rows());
  for (Index s = 0; s < apart.cols(); ++s) {
    if (!given) {
      Index furthest = 0;
      (s == 0 ? distances(mean) : Vector(apart.leftCols(s).rowwise().minCoeff()))
          .maxCoeff(&furthest);
      // A trace of the mean lets mass grow wherever any input has some.
      guess.atoms.row(s) =
          inputs_.row(furthest) + 1e-3 * (mean.transpose() - inputs_.row(furthest));
    }
    apart.col(s) = distances(guess.atoms.row(s));
  }
  // Between two atoms these are the weights of a point on their geodesic.
  guess.weights = normalized_rows(
      (apart.array().sqrt() + 0.03 * std::sqrt(apart.mean()) + 1e-100).inverse(), "weights");
  return guess;
}

Slope Objective::evaluate(const Dictionary& dictionary, const std::stop_token& stop) {
  const auto count = static_cast<int>(inputs_.rows());
  const std::vector<Vector> atoms(dictionary.atoms.rowwise().begin(),
                                  dictionary.atoms.rowwise().end());
  const int adjoint_iterations = solvers_.empty() ? 25 : adjoint_iterations_;
  while (std::ssize(solvers_) < count) solvers_.emplace_back(shared_, atoms);
  Slope slope{.gradient = {{}, Matrix(count, atoms.size())},
              .reconstructions = Matrix(count, inputs_.cols())};
  std::vector<Status> statuses(count, Status::converged);
  Vector losses(count);
  const auto add_input = [&](int i, Matrix& by_atoms) {
    Barycenters& solver = solvers_[i];
    if (by_atoms_) solver.change_histograms(atoms);
    BarycenterOptions options{.tolerance = tolerance_, .progress = {stop}, .rho = rho_};
    const Barycenter found = solver.solve(dictionary.weights.row(i), options, 0, true);
    if (found.status != Status::converged) return found.status;
    const Field input = inputs_.row(i);
    const auto [status, loss] =
        loss_ == Loss::wasserstein
            ? divergence(solver.ladder(), 0, found.masses, input, 1e-4, stop)
            : Pulled{Status::converged, pointwise(loss_, found.masses, input)};
    if (status != Status::converged) return status;
    options.tolerance = 0.02;
    const BarycenterGradient gradient =
        solver.gradient(loss.gradient / count, options, 0, by_atoms_, adjoint_iterations);
    if (gradient.status != Status::converged) return gradient.status;
    losses[i] = loss.value;
    slope.reconstructions.row(i) = found.masses;
    slope.gradient.weights.row(i) = gradient.weights;
    for (Index s = 0; s < std::ssize(gradient.histograms); ++s)
      by_atoms.row(s) += gradient.histograms[s];
    return Status::converged;
  };
  // A fixed tree of sums gives the same result at any thread count.
  slope.gradient.atoms = tbb::parallel_deterministic_reduce(
      tbb::blocked_range(0, count, 1 + count / 64),
      Matrix(Matrix::Zero(dictionary.atoms.rows(), inputs_.cols())),
      [&](const tbb::blocked_range<int>& range, Matrix sum) {
        for (int i = range.begin(); i < range.end(); ++i) statuses[i] = add_input(i, sum);
        return sum;
      },
      [](const Matrix& a, const Matrix& b) -> Matrix { return a + b; });
  for (const Status status : statuses) {
    if (status != Status::converged) return {status};
  }
  slope.loss = losses.mean();
  const double misfit = (slope.reconstructions - inputs_).lpNorm<1>() / count;
  tolerance_ = std::min(tolerance_, std::max(0.03 * misfit, 1e-4));
  return slope;
}

}  // namespace ot::dictionary
