#pragma once

#include "ot/core/clip.hpp"

namespace ot::video {

/// Gastal and Oliveira's recursive filter, once along each axis. It spreads values about `reach`
/// pixels, and about as far as `guide` takes to change by `range`.
void smooth_within_edges(Plane& values, const Colours& guide, float reach, float range);

}  // namespace ot::video
