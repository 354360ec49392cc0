#pragma once

#include "discrete/simplex.hpp"

namespace ot::discrete {

/// Solves exactly, starting from solutions between ever finer clusters of the sites.
/// The sites are `kd_sorted`, with positive masses.
Solution solve_multiscale(const Sites& sources, const Sites& targets, Context& context);

}  // namespace ot::discrete
