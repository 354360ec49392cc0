#pragma once

#include <limits>

#include "entropic/kernel.hpp"
#include "entropic/relaxation.hpp"

namespace ot::entropic {

/// A solution between masses a and b, by its potentials in units of ε:
/// the plan is a⊗b × exp(source ⊕ target) × K.
struct Scalings {
  Tally tally;
  Field source;
  Field target;
  double mass = 1;       ///< Of the plan.
  double objective = 0;  ///< In units of cost.
};

struct PairGoal {
  double tolerance;
  int max_iterations;
  double rho = std::numeric_limits<double>::infinity();
};

/// Sinkhorn's iteration on the levels down to `last`, where the masses are.
Scalings solve_pair(const Ladder& ladder, int last, const Field& a, const Field& b,
                    const PairGoal& goal, const Progress& progress);

/// The same between a measure and itself, under a symmetric kernel. It needs no coarse levels.
Scalings solve_self(const Ladder& ladder, int level, const Field& a, const PairGoal& goal,
                    const Progress& progress);

}  // namespace ot::entropic
