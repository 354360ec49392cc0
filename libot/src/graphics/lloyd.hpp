#pragma once

#include <cstdint>
#include <vector>

#include "graphics/plane.hpp"
#include "ot/core/progress.hpp"

namespace ot {

/// Points on [0, width] × [0, height], which `density` covers, spread in proportion to it and
/// evenly spaced. `spacing` is their distance where they are densest.
///
/// They start at equal steps of mass along a Hilbert curve, which gets the tone right. Lloyd's
/// method then moves each to the centroid of its Voronoi cell, weighted by the density squared,
/// because a centroidal tessellation of the plane has the density of its weight's square root.
std::vector<Eigen::Vector2d> spread_points(const Plane& density, const Eigen::Vector2d& size,
                                           double spacing, int count, int iterations,
                                           std::uint64_t seed, const Progress& progress);

}  // namespace ot
