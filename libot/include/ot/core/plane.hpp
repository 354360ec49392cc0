#pragma once

#include <Eigen/Core>

namespace ot {

/// One channel of a picture, indexed (row, column).
using Plane = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

}  // namespace ot
