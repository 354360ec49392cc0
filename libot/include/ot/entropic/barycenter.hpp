#pragma once

// Entropic barycenters: the histogram p that minimises Σ weight[s] × (entropic cost from p to s).
// They are stable at every blur and with empty regions. Bad input throws InputError.

#include <limits>
#include <memory>
#include <variant>
#include <vector>

#include "ot/core/measure.hpp"
#include "ot/core/progress.hpp"
#include "ot/core/transport.hpp"
#include "ot/entropic/device.hpp"

namespace ot {

/// The cells of a grid in row-major order, under the squared distance.
struct GridSupport {
  std::vector<std::size_t> shape;
  double blur = 1;  ///< σ in cells, at least 0.05: the kernel is exp(−d² / (2σ²)).
  Device device;
};

/// Any fixed places, with a symmetric matrix of finite costs between them.
struct MatrixSupport {
  Matrix costs;
  double epsilon = 0;  ///< The kernel is exp(−C / ε).
};

using Support = std::variant<GridSupport, MatrixSupport>;

struct BarycenterOptions {
  /// The plain barycenter is blurred by the kernel. The debiased one, which minimises Sinkhorn
  /// divergences, is about as sharp as its inputs. That is a deconvolution: with a blur above one
  /// cell, a much smaller tolerance makes it grainy rather than better.
  bool debiased = false;
  /// On `Barycenter::error`. A plain barycenter is then about this close to the limit, in L1.
  double tolerance = 5e-4;
  int max_iterations = 100'000;
  Progress progress;
  /// Unbalanced barycenters: the plans only pay ρ KL for leaving their marginals, so mass fades in
  /// and out rather than travel much further than √ρ. The result is still scaled to sum to 1. In
  /// units of cost; infinity holds the marginals exactly. It cannot be debiased.
  double rho = std::numeric_limits<double>::infinity();
};

struct [[nodiscard]] Barycenter {
  Status status = Status::converged;
  Vector masses;  ///< They sum to 1. Empty unless `status` is `converged`.
  /// The weighted mean of the L1 errors in the plans' marginals.
  double error = Transport::unknown;
  std::int64_t iterations = 0;  ///< On all levels of detail together.
};

/// Of a function of the barycenter. Only changes that keep a sum of 1 count, so each vector has a
/// mean of 0.
struct [[nodiscard]] BarycenterGradient {
  Status status = Status::converged;
  Vector weights;
  std::vector<Vector> histograms;
};

namespace entropic {
class Barycenters;
}

/// Barycenters of one set of histograms. Each solve starts from the last, which suits sliders and
/// optimisers. Memory is linear in the histograms and does not grow with the iterations.
class BarycenterSolver {
 public:
  /// Each histogram is scaled to sum to 1.
  BarycenterSolver(const Support& support, const std::vector<Vector>& histograms);
  BarycenterSolver(BarycenterSolver&&) noexcept;
  BarycenterSolver& operator=(BarycenterSolver&&) noexcept;
  ~BarycenterSolver();

  /// A solver for other histograms, which shares the memory of this one's support.
  [[nodiscard]] BarycenterSolver with(const std::vector<Vector>& histograms) const;

  /// Weights are scaled to sum to 1 and may be zero. Empty means equal.
  Barycenter solve(const Vector& weights = {}, const BarycenterOptions& options = {});

  /// Given a function's gradient at the barycenter that `solve` last converged to, returns its
  /// gradients by the weights and the histograms, to about `options.tolerance` of their size.
  BarycenterGradient gradient(const Vector& by_masses, const BarycenterOptions& options = {});

  /// For the library's own searches.
  entropic::Barycenters& engine() { return *engine_; }

 private:
  explicit BarycenterSolver(std::unique_ptr<entropic::Barycenters> made);

  std::unique_ptr<entropic::Barycenters> engine_;
};

Barycenter barycenter(const Support& support, const std::vector<Vector>& histograms,
                      const Vector& weights = {}, const BarycenterOptions& options = {});

}  // namespace ot
