#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "ot/core/matrix.hpp"
#include "ot/core/status.hpp"

namespace ot {

struct PlanEntry {
  int source = 0;
  int target = 0;
  double mass = 0;

  bool operator==(const PlanEntry&) const = default;
};

/// The positive entries of a transport plan, sorted by source and then by target.
using Plan = std::vector<PlanEntry>;

/// A solution between two measures that are each scaled to mass 1.
/// Unless `status` is `converged`, the numbers are NaN and the plan and potentials are empty, so
/// that a solve cut short cannot pass for an answer.
struct [[nodiscard]] Transport {
  static constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

  Status status = Status::converged;
  double cost = unknown;  ///< Σ mass × cost over the plan. No root is taken.
  Plan plan;
  Vector source_potentials;  ///< f, with f[i] + g[j] ≤ cost(i, j) on all pairs, up to rounding.
  Vector target_potentials;  ///< g.
  double duality_gap = unknown;  ///< |cost − Σ a f − Σ b g|: how far from optimal, at most.
  double marginal_error = unknown;  ///< L1 distance of the plan's two marginals from the masses.
  std::int64_t iterations = 0;
};

}  // namespace ot
