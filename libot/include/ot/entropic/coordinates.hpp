#pragma once

// Barycentric coordinates: the weights whose barycenter is closest to a given histogram.

#include <functional>
#include <limits>
#include <span>

#include "ot/entropic/barycenter.hpp"

namespace ot {

/// Between the barycenter p and the target q. Each is 0 only where they are equal.
enum class Loss {
  l2,           ///< ½ Σ (p − q)²
  l1,           ///< Σ |p − q|
  kl,           ///< Σ p log(p / q), with a millionth of the mean mass added to both.
  wasserstein,  ///< The Sinkhorn divergence. It alone sees how far apart disjoint shapes are.
};

struct CoordinatesOptions {
  Loss loss = Loss::l2;
  /// Detail finer than the kernel is barely determined in a debiased barycenter, so the pointwise
  /// losses then compare p and q after the kernel has blurred both.
  bool debiased = false;
  /// It stops when a step would change no weight by more than this, or lower the loss by less than
  /// a hundredth of this share.
  double tolerance = 2e-4;
  int max_evaluations = 1000;
  /// Grids are searched from coarse to fine. The search ends on the finest copy with at most this
  /// many cells, and the barycenter of its weights is then solved in full.
  Index max_search_cells = std::numeric_limits<Index>::max();
  Progress progress;
};

struct [[nodiscard]] Coordinates {
  Status status = Status::converged;
  Vector weights;  ///< Not negative, and of sum 1. Empty unless `status` is `converged`.
  double loss = Transport::unknown;
  Vector barycenter;
  int evaluations = 0;  ///< Of the loss and its gradient.
};

/// Descends from equal weights by L-BFGS on the simplex. The loss is not convex in the weights, so
/// the minimum is a local one. Throws InputError on bad input.
Coordinates coordinates(const Support& support, const std::vector<Vector>& histograms,
                        const Vector& target, const CoordinatesOptions& options = {});

/// A loss, and its gradient by the masses of a barycenter.
struct Closeness {
  double loss = 0;
  Vector gradient;
};

/// Receives the number of a solver and its barycenter. Different numbers may come at once.
using LossFunction = std::function<Closeness(int problem, const Vector& barycenter)>;

/// The same descent from `start`, on the sum of any losses over barycenters that share their
/// weights. The solvers keep their warm starts. `options.loss` and `max_search_cells` are not used,
/// and the result has no barycenter. The last call of `loss` may be for other weights than the
/// result's.
Coordinates coordinates(std::span<BarycenterSolver> solvers, const LossFunction& loss,
                        const Vector& start, const CoordinatesOptions& options = {});

}  // namespace ot
