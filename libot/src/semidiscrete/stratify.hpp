#pragma once

#include <cstdint>

#include "semidiscrete/measure.hpp"

namespace ot::semidiscrete {

/// A point near the centroid of each box of a random k-d tree whose boxes hold about equal masses.
/// They are in `kd_order`.
std::vector<Point> stratify(const Region& region, int count, std::uint64_t seed);

}  // namespace ot::semidiscrete
