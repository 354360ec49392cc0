#pragma once

#include "ot/core/plane.hpp"

namespace ot {

/// Averages areas so that the plane has at most `scale` times its rows and columns.
Plane reduce(const Plane& plane, double scale);

/// A Gaussian blur of about 1.2 pixels.
Plane soften(Plane plane);

/// Bilinear, at (u, v) in [0, 1]² from the top left corner.
float sample(const Plane& plane, float u, float v);

}  // namespace ot
