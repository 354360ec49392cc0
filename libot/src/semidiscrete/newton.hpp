#pragma once

#include "ot/core/progress.hpp"
#include "ot/core/status.hpp"
#include "semidiscrete/diagram.hpp"

namespace ot::semidiscrete {

struct Goal {
  double tolerance;  ///< Of the largest relative error of a mass.
  int max_steps;
  Progress progress;
};

struct Outcome {
  Status status = Status::converged;
  double error = 0;
  int steps = 0;
};

/// Changes the heights, from any start, until the cells have the positive masses `targets`, which
/// sum to 1. No two sites coincide. The cells are up to date afterwards.
Outcome balance(Diagram& diagram, const Vector& targets, const Goal& goal);

/// The same from a start that coarser problems give. The sites are in `kd_order`.
Outcome balance_from_coarse(Diagram& diagram, const Vector& targets, const Goal& goal);

}  // namespace ot::semidiscrete
