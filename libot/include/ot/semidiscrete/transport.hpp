#pragma once

// Transport from a density to weighted points, under the squared distance.

#include <limits>

#include "ot/core/progress.hpp"
#include "ot/core/status.hpp"
#include "ot/semidiscrete/power_diagram.hpp"

namespace ot {

struct SemidiscreteOptions {
  double tolerance = 1e-3;    ///< Of each cell's mass, relative to its site's.
  int max_iterations = 1000;  ///< Newton steps on each level.
  Vector start;               ///< Any weights to start from. By default, those of coarser problems.
  Progress progress;
};

/// Unless `status` is `converged`, the weights and cells are empty and the cost is NaN.
struct [[nodiscard]] Semidiscrete {
  Status status = Status::converged;
  Vector weights;  ///< Their median is 0.
  PowerDiagram cells{.cost = std::numeric_limits<double>::quiet_NaN()};
  double mass_error = 0;  ///< The largest, relative.
  int iterations = 0;     ///< On the finest level.
};

/// Finds the weights that give each power cell the mass of its site, by damped Newton steps. Sites
/// may lie anywhere, and the support may be in pieces. Sites closer than 1e-9 of the cloud's size
/// share one cell in proportion to their masses, and the first has its facets. Throws InputError
/// on a bad cloud, or one of another dimension.
Semidiscrete semidiscrete_transport(const Domain& domain, const Cloud& sites,
                                    const SemidiscreteOptions& options = {});

}  // namespace ot
