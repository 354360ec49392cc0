#pragma once

#include <Eigen/Core>

namespace ot {

/// One channel of a picture, indexed (row, column).
using Plane = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Averages areas so that the plane has at most `scale` times its rows and columns.
Plane reduce(const Plane& plane, double scale);

/// A Gaussian blur of about 1.2 pixels.
Plane soften(Plane plane);

/// Bilinear, at (u, v) in [0, 1]² from the top left corner.
float sample(const Plane& plane, float u, float v);

}  // namespace ot
