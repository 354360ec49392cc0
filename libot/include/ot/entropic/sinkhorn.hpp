#pragma once

// Entropic transport: the plan P that minimises Σ P·C + ε KL(P | a⊗b).
//
// Choose it for a smooth plan, a differentiable cost or unequal masses. It is stable at every ε and
// with empty regions, but needs more iterations as ε falls: for a sharp plan use `exact`. Bad input
// throws InputError.

#include <limits>

#include "ot/core/cost.hpp"
#include "ot/core/measure.hpp"
#include "ot/core/progress.hpp"
#include "ot/core/transport.hpp"
#include "ot/entropic/device.hpp"

namespace ot {

struct SinkhornOptions {
  /// The kernel is exp(−C / ε), so on a grid a blur of σ cells is ε = 2σ². The default, 0, takes a
  /// blur of one cell on grids with the squared cost, and otherwise 1% of the spread of the costs.
  double epsilon = 0;
  /// Unbalanced transport: the marginals only pay ρ KL for leaving the masses, which are then not
  /// scaled to sum to 1, and a⊗b stands for a⊗b / √(Σa Σb) so that their unit does not matter.
  /// In units of cost. Infinity, the default, holds them exactly.
  double rho = std::numeric_limits<double>::infinity();
  double tolerance = 1e-6;  ///< On `marginal_error`.
  int max_iterations = 100'000;
  bool wants_map = false;
  bool wants_plan = false;
  bool wants_divergence = false;  ///< Not for a cost matrix.
  Progress progress;
  Device device;  ///< For grids under the squared cost.
};

/// Unless `status` is `converged`, only `iterations` and `marginal_error` are set.
struct [[nodiscard]] EntropicTransport {
  Status status = Status::converged;
  double epsilon = 0;
  double cost = Transport::unknown;       ///< Σ P·C.
  double objective = Transport::unknown;  ///< What is minimised.
  /// The objective less half of each side's against itself: never negative, 0 only between equal
  /// measures, and |v|² for a translation by v under the squared cost.
  double divergence = Transport::unknown;
  double mass = Transport::unknown;  ///< Σ P.
  /// f and g, with P[i, j] = a[i] b[j] exp((f[i] + g[j] − C[i, j]) / ε).
  Vector source_potentials;
  Vector target_potentials;
  /// The barycentric projection: for each source, even an empty one, the mean of its targets.
  Matrix map;
  /// The entries that hold at least 1e-12 of their source's mass: up to 50,000,000, from up to 1e10
  /// pairs.
  Plan plan;
  /// The L1 distance of P's marginals from what optimality asks of them, relative to P's mass.
  double marginal_error = Transport::unknown;
  std::int64_t iterations = 0;  ///< On all levels of detail together.
};

/// Between point clouds, in memory linear in the points, plus a table of at most 128 MB.
EntropicTransport sinkhorn(const Cloud& source, const Cloud& target, Cost cost = Cost::sqeuclidean,
                           const SinkhornOptions& options = {});

/// Between grids of one rank. Under the squared cost an iteration takes time linear in the cells.
EntropicTransport sinkhorn(const Grid& source, const Grid& target, Cost cost = Cost::sqeuclidean,
                           const SinkhornOptions& options = {});

/// With a row of `costs` for each source. Costs of 1e30 or more forbid their pairs.
EntropicTransport sinkhorn_matrix(const MatrixView& costs, const Vector& source_masses = {},
                                  const Vector& target_masses = {},
                                  const SinkhornOptions& options = {});

}  // namespace ot
