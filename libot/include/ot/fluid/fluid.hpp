#pragma once

// Benamou and Brenier's formulation: the flow of least kinetic energy from one density to another.
//
// Choose it when you need the density and velocity at every time. It suits smooth densities; where
// they have sharp edges or are empty it converges more slowly.

#include <vector>

#include "ot/core/measure.hpp"
#include "ot/core/plane.hpp"
#include "ot/core/progress.hpp"
#include "ot/core/transport.hpp"

namespace ot {

/// The most cells × steps. Each takes about 45 bytes.
inline constexpr Index max_fluid_size = Index{1} << 27;

struct FluidOptions {
  int steps = 32;           ///< Of time.
  double tolerance = 1e-3;  ///< On the residual of the optimality conditions, relative to the flow.
  int max_iterations = 20'000;  ///< On each level of detail.
  Progress progress;
};

/// Lengths are in cells, and time runs from 0 to 1. Unless `status` is `converged`, only
/// `iterations` and `error` are set.
struct [[nodiscard]] Fluid {
  Status status = Status::converged;
  double cost =
      Transport::unknown;  ///< ∫ mass × speed², which is the squared Wasserstein distance.
  double error = Transport::unknown;
  int iterations = 0;  ///< On the finest level.
  /// At time 0, in the middle of each step, and at time 1.
  std::vector<Plane> masses;
  /// At the steps' ends, from time 0. The velocity is its gradient.
  std::vector<Plane> potentials;

  /// They sum to 1.
  [[nodiscard]] Grid density(double t) const;
  /// Of shape (rows, columns, 2), along the two axes. It means little where there is no mass.
  [[nodiscard]] Array velocity(double t) const;
};

/// Between grids of one shape, with one or two dimensions. Each is scaled to sum to 1. Throws
/// InputError on bad grids or options.
Fluid fluid_transport(const Grid& source, const Grid& target, const FluidOptions& options = {});

}  // namespace ot
