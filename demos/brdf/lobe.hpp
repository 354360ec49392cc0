#pragma once

#include "ot/graphics/material.hpp"
#include "viewer/mesh_renderer.hpp"

namespace ot::demo {

using Reflect = std::function<Colour(const Direction& out)>;

/// The light that goes each way from the origin, on a logarithmic scale that puts the most at a
/// radius of 1, and a ray for the incident direction. The normal is y.
viewer::Surface lobe_of(const Reflect& reflect, const Direction& in, bool draft);

}  // namespace ot::demo
