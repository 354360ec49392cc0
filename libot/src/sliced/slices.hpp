#pragma once

#include "ot/sliced/sliced.hpp"

namespace ot::sliced {

/// A checked cloud, about a given origin, with a column for each axis.
struct Points {
  Points(const Cloud& cloud, const Eigen::RowVectorXd& origin, std::string_view name);

  Eigen::MatrixXd places;
  Vector masses;  ///< They sum to 1, or are empty.
};

/// Checks the clouds and the options. Returns the target's mean, as an origin.
Eigen::RowVectorXd check_pair(const Cloud& source, const Cloud& target,
                              const SlicedOptions& options);

/// Orthonormal bases, one vector a row, one after another until there are `count` vectors.
Matrix random_bases(int count, Index dimension, std::uint64_t seed);

}  // namespace ot::sliced
