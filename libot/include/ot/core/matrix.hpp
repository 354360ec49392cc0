#pragma once

#include <Eigen/Core>

namespace ot {

using Index = Eigen::Index;
using Vector = Eigen::VectorXd;
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
/// Binds to a row-major matrix or map without a copy, and to any other expression with one.
using MatrixView = Eigen::Ref<const Matrix>;

}  // namespace ot
