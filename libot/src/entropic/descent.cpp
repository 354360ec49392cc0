#include "entropic/descent.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <vector>

namespace ot::entropic {
namespace {

constexpr std::size_t memory = 30;
constexpr double longest_step = 0.3;

/// The step d that minimises gradient·d + ½ dᵀ hessian d with weights + d on the simplex, by
/// holding and releasing weights at 0.
Vector model_step(const Vector& weights, const Vector& gradient, const Matrix& hessian) {
  const Index size = weights.size();
  Vector point = weights;
  std::vector<Index> unheld;
  for (Index k = 0; k < size; ++k) {
    if (point[k] > 0) unheld.push_back(k);
  }
  for (Index round = 0; round < 10 * size; ++round) {
    const Eigen::Map<const Eigen::ArrayX<Index>> free(unheld.data(), std::ssize(unheld));
    const Vector slope = gradient + hessian * (point - weights);
    const Eigen::LDLT<Matrix> factors(hessian(free, free));
    const Vector downhill = factors.solve(Vector(-slope(free)));
    const Vector level = factors.solve(Vector::Ones(free.size()));
    const double multiplier = downhill.sum() / level.sum();
    const Vector move = downhill - multiplier * level;
    double length = 1;
    Index blocked = -1;
    for (Index k = 0; k < move.size(); ++k) {
      if (point[free[k]] + length * move[k] >= 0) continue;
      length = point[free[k]] / -move[k];
      blocked = k;
    }
    point(free) += length * move;
    if (blocked >= 0) {
      point[free[blocked]] = 0;
      unheld.erase(unheld.begin() + blocked);
      continue;
    }
    Vector pull = (gradient + hessian * (point - weights)).array() + multiplier;
    pull(free).setZero();
    Index released = 0;
    if (pull.minCoeff(&released) >= 0) break;
    unheld.push_back(released);
  }
  return point.cwiseMax(0) - weights;
}

}  // namespace

Matrix SimplexDescent::hessian(const Vector& gradient) const {
  double scale = std::max(gradient.lpNorm<Eigen::Infinity>() / 0.1, 1e-300);
  if (!history_.empty())
    scale = history_.back().first.dot(history_.back().second) / history_.back().first.squaredNorm();
  Matrix model = scale * Matrix::Identity(gradient.size(), gradient.size());
  for (const auto& [step, change] : history_) {
    const Vector expected = model * step;
    model += change * change.transpose() / change.dot(step) -
             expected * expected.transpose() / expected.dot(step);
  }
  return model;
}

void SimplexDescent::remember(const Vector& step, Vector change, const Matrix& model) {
  // Where the loss curves less than the model thinks, or the wrong way, Powell's damping blends the
  // two, which keeps the model convex.
  const Vector expected = model * step;
  const double modelled = expected.dot(step);
  const double seen = change.dot(step);
  if (seen < 0.2 * modelled)
    change += (expected - change) * (1 - 0.8 * modelled / (modelled - seen));
  history_.emplace_back(step, std::move(change));
  if (history_.size() > memory) history_.pop_front();
}

bool SimplexDescent::minimize(const Objective& objective, Vector& weights, double tolerance) {
  std::optional<Evaluation> here = objective(weights);
  if (!here) return false;
  for (double reach = longest_step;;) {
    const Matrix model = hessian(here->gradient);
    Vector step = model_step(weights, here->gradient, model);
    step *= std::min(1.0, reach / step.lpNorm<Eigen::Infinity>());
    const double length = step.lpNorm<Eigen::Infinity>();
    const double gain = -here->gradient.dot(step) / 2;
    if (!(length > tolerance && gain > 0.01 * tolerance * here->value)) return true;
    Vector trial = (weights + step).cwiseMax(0);
    trial /= trial.sum();
    std::optional<Evaluation> there = objective(trial);
    if (!there) return false;
    // A step that fails still shows the curvature, and the next is shorter.
    remember(step, there->gradient - here->gradient, model);
    if (there->value < here->value) {
      weights = trial;
      here = std::move(there);
      reach = std::min(2 * reach, longest_step);
    } else {
      reach = length / 3;
    }
  }
}

}  // namespace ot::entropic
