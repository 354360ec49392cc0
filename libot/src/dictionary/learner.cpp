// The unknowns are the logarithms of all the masses and weights, in one vector. L-BFGS starts each
// direction from a guess of the inverse Hessian: a scale for each unknown, from its own size, times
// one factor for the atoms and one for the weights. Those come from how the two gradients changed
// in the last steps, and their ratio is the thesis's ζ.

#include <cmath>
#include <deque>
#include <utility>

#include "dictionary/objective.hpp"
#include "ot/core/error.hpp"

namespace ot {
namespace {

using namespace dictionary;

constexpr std::size_t remembered = 10;

Matrix softmax(const Matrix& logs) {
  const Matrix values = (logs.colwise() - logs.rowwise().maxCoeff()).array().max(-600).exp();
  return values.array().colwise() / values.rowwise().sum().array();
}

/// The gradient by the logarithms of rows that sum to 1.
Matrix by_logs(const Matrix& values, const Matrix& gradient) {
  return values.cwiseProduct(gradient.colwise() - values.cwiseProduct(gradient).rowwise().sum());
}

Vector joined(const Matrix& atoms, const Matrix& weights) {
  Vector all(atoms.size() + weights.size());
  all << atoms.reshaped<Eigen::RowMajor>(), weights.reshaped<Eigen::RowMajor>();
  return all;
}

}  // namespace

class DictionaryLearner::Descent {
 public:
  Descent(const Support& support, const Matrix& inputs, const DictionaryOptions& options)
      : options_(options), objective_(support, inputs, options) {
    if (options.atoms < 1 || !(options.tolerance >= 0) || options.max_steps < 0)
      throw InputError("the atoms must be positive, and the tolerance and the steps not negative");
    if (!options.learns_atoms && options.start.atoms.size() == 0)
      throw InputError("coding needs atoms to start from");
    now = objective_.first_guess(options.start, options.atoms);
    const double trace = 1e-9 / static_cast<double>(now.atoms.cols());
    place_ = joined(now.atoms.array().max(trace).log(), now.weights.array().max(1e-4).log());
    options_.start = {};
  }

  Status run(const Progress& progress, const std::function<void()>& on_step) {
    while (!settled_) {
      if (progress.cancelled()) return Status::cancelled;
      if (std::ssize(losses) > options_.max_steps) return Status::iteration_limit;
      progress.report(1 - std::pow(0.98, losses.size()),
                      options_.learns_atoms ? "Learning" : "Finding the weights");
      if (const Status status =
              losses.empty() ? move_to(place_, HUGE_VAL, progress.stop) : step(progress.stop);
          status != Status::converged)
        return status;
      settled_ |= losses.size() > 10 &&
                  losses.end()[-11] - losses.back() < options_.tolerance * losses.back();
      if (on_step && std::exchange(moved_, false)) on_step();
    }
    return Status::converged;
  }

  Dictionary now;
  Matrix reconstructions;
  std::vector<double> losses;

 private:
  struct Pair {
    Vector step;
    Vector change;  ///< Of the gradient.
  };

  /// Takes the place if its loss is below `bar`.
  Status move_to(const Vector& place, double bar, const std::stop_token& stop) {
    Dictionary trial{options_.learns_atoms
                         ? softmax(Matrix::Map(place.data(), now.atoms.rows(), now.atoms.cols()))
                         : now.atoms,
                     softmax(Matrix::Map(place.data() + now.atoms.size(), now.weights.rows(),
                                         now.weights.cols()))};
    Slope slope = objective_.evaluate(trial, stop);
    if (slope.status != Status::converged || !(slope.loss < bar)) return slope.status;
    const Vector gradient = joined(by_logs(trial.atoms, slope.gradient.atoms),
                                   by_logs(trial.weights, slope.gradient.weights));
    now = std::move(trial);
    if (!losses.empty()) remember({place - place_, gradient - gradient_});
    place_ = place;
    gradient_ = gradient;
    reconstructions = std::move(slope.reconstructions);
    losses.push_back(slope.loss);
    moved_ = true;
    return Status::converged;
  }

  /// Part 0 is the atoms, and 1 the weights.
  template <class Values>
  [[nodiscard]] auto part(Values& all, int which) const {
    return all.segment(which * now.atoms.size(),
                       which == 0 ? now.atoms.size() : now.weights.size());
  }

  /// The guess without its factors. The squared loss bends as the square of a mass, and the others
  /// as the mass. Floors keep the steps of the faintest within reason.
  [[nodiscard]] Vector shaped(const Vector& gradient) const {
    const Matrix masses = now.atoms.array().colwise() / now.atoms.rowwise().squaredNorm().array();
    Matrix bends = masses.array() + 0.02;
    if (options_.loss == Loss::l2) bends.array() *= masses.array() + 0.3;
    return gradient.cwiseQuotient(joined(bends, now.weights.array() + 0.02));
  }

  void remember(Pair pair) {
    if (!(pair.step.dot(pair.change) > 0)) return;
    const Vector answer = shaped(pair.change);
    for (const int which : {0, 1}) {
      const double factor = std::abs(part(pair.step, which).dot(part(pair.change, which))) /
                            part(answer, which).dot(part(pair.change, which));
      // One step says little of a part that it hardly moved.
      if (factor > 0 && std::isfinite(factor))
        factors_[which] *= std::sqrt(std::clamp(factor / factors_[which], 0.1, 10.0));
    }
    history_.push_back(std::move(pair));
    if (history_.size() > remembered) history_.pop_front();
  }

  [[nodiscard]] Vector direction() {
    Vector way = -gradient_;
    std::vector<double> shares(history_.size());
    for (std::size_t k = history_.size(); k-- > 0;) {
      shares[k] = history_[k].step.dot(way) / history_[k].step.dot(history_[k].change);
      way -= shares[k] * history_[k].change;
    }
    way = shaped(way);
    for (const int which : {0, 1}) {
      // With nothing to go by, the largest change is a fifth.
      if (history_.empty())
        factors_[which] = 0.2 / (part(way, which).lpNorm<Eigen::Infinity>() + 1e-300);
      part(way, which) *= factors_[which];
    }
    for (std::size_t k = 0; k < history_.size(); ++k)
      way += (shares[k] - history_[k].change.dot(way) / history_[k].step.dot(history_[k].change)) *
             history_[k].step;
    return way;
  }

  Status step(const std::stop_token& stop) {
    const Vector way = direction();
    const std::size_t before = losses.size();
    for (int tries = 0; tries < (history_.empty() ? 6 : 2) && losses.size() == before; ++tries) {
      const Vector place = place_ + (std::pow(0.25, tries) * way).cwiseMax(-1.5).cwiseMin(1.5);
      if (const Status status = move_to(place, losses.back(), stop); status != Status::converged)
        return status;
    }
    if (losses.size() > before) {
      failures_ = 0;
      return Status::converged;
    }
    if (!history_.empty()) {
      history_.clear();
      return Status::converged;
    }
    // Not even the gradient leads down, so it, or the loss to beat, may be too rough.
    settled_ = ++failures_ > 2;
    if (settled_) return Status::converged;
    objective_.sharpen();
    const Status status = move_to(Vector(place_), HUGE_VAL, stop);
    if (status == Status::converged) losses.erase(losses.end() - 2);
    return status;
  }

  DictionaryOptions options_;
  Objective objective_;
  Vector place_;
  Vector gradient_;
  std::deque<Pair> history_;
  std::array<double, 2> factors_{1, 1};
  int failures_ = 0;  ///< In a row.
  bool moved_ = false;
  bool settled_ = false;
};

DictionaryLearner::DictionaryLearner(const Support& support, const Matrix& inputs,
                                     const DictionaryOptions& options)
    : descent_(std::make_unique<Descent>(support, inputs, options)) {}
DictionaryLearner::DictionaryLearner(DictionaryLearner&&) noexcept = default;
DictionaryLearner& DictionaryLearner::operator=(DictionaryLearner&&) noexcept = default;
DictionaryLearner::~DictionaryLearner() = default;

double DictionaryLearner::memory(Index inputs, Index cells, int atoms) {
  // Eight fields for each plan and a third more on coarse levels, and the vectors of the descent.
  return 8.0 * static_cast<double>(cells) *
         (static_cast<double>(inputs) * (11 * atoms + 10) + (2 * remembered + 20) * atoms);
}

Status DictionaryLearner::run(const Progress& progress, const std::function<void()>& on_step) {
  return descent_->run(progress, on_step);
}

const Dictionary& DictionaryLearner::dictionary() const {
  return descent_->now;
}

const Matrix& DictionaryLearner::reconstructions() const {
  return descent_->reconstructions;
}

const std::vector<double>& DictionaryLearner::losses() const {
  return descent_->losses;
}

double psnr(const Matrix& inputs, const Matrix& reconstructions) {
  if (inputs.size() == 0 || inputs.rows() != reconstructions.rows() ||
      inputs.cols() != reconstructions.cols())
    throw InputError("the reconstructions must have the size of the inputs");
  const double error =
      (inputs - reconstructions).squaredNorm() / static_cast<double>(inputs.size());
  return 10 * std::log10(1 / std::max(error / std::pow(inputs.maxCoeff(), 2), 1e-30));
}

}  // namespace ot
