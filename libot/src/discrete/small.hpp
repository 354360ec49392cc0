#pragma once

#include <optional>

#include "discrete/simplex.hpp"

namespace ot::discrete {

/// The most sites a side that `solve_small` takes.
inline constexpr int small_size = 48;

/// The textbook network simplex on a table of all costs, which always brings in the most violated
/// pair. Gives nothing if a pair is forbidden, or so dear that it would drown the plan's digits.
std::optional<Solution> solve_small(const Sites& sources, const Sites& targets, Context& context);

}  // namespace ot::discrete
