#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "ot/core/matrix.hpp"

namespace ot::entropic {

struct Evaluation {
  double value = 0;
  Vector gradient;
};

/// L-BFGS on the simplex: each step minimises the quadratic model over the simplex, so weights can
/// reach exactly 0. The model outlives a search, and serves the next one on a finer level.
class SimplexDescent {
 public:
  /// Nothing, to abandon the search.
  using Objective = std::function<std::optional<Evaluation>(const Vector& weights)>;

  /// Improves `weights` until a step would change none by more than `tolerance`, or lower the value
  /// by less than a hundredth of that share. False if abandoned.
  bool minimize(const Objective& objective, Vector& weights, double tolerance);

 private:
  [[nodiscard]] Matrix hessian(const Vector& gradient) const;
  void remember(const Vector& step, Vector change, const Matrix& model);

  std::deque<std::pair<Vector, Vector>> history_;  ///< Steps, and how each changed the gradient.
};

}  // namespace ot::entropic
