#pragma once

#include <span>
#include <string_view>

#include "ot/discrete/exact.hpp"

namespace ot::discrete {

/// Refuses more than `max_exact_size` points.
void check_size(Index count, std::string_view name);

/// As `normalized_masses`, after `check_size`.
Vector checked_masses(const Vector& masses, Index count, std::string_view name);

[[noreturn]] void refuse_cost(double cost, int source, int target);

/// Refuses NaN, and costs that are as far below zero as forbidden ones are above.
inline void check_cost(double cost, int source, int target) {
  if (!(cost > -forbidden_cost)) refuse_cost(cost, source, target);
}

/// Refuses bad costs and ends that do not exist.
void check_arcs(std::span<const Arc> arcs, Index sources, Index targets);

}  // namespace ot::discrete
