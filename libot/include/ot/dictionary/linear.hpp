#pragma once

// The linear models that a Wasserstein dictionary is compared with. Inputs and atoms are rows, and
// the reconstructions are weights × atoms. Each throws InputError unless there is an input, all are
// finite, and `atoms` is positive.

#include "ot/core/matrix.hpp"

namespace ot {

struct LinearModel {
  Matrix atoms;
  Matrix weights;
};

/// The mean, and then `atoms` − 1 principal components.
LinearModel pca(const Matrix& inputs, int atoms);

/// Least squares with no negative atom or weight, by hierarchical alternating least squares.
LinearModel nmf(const Matrix& inputs, int atoms);

/// Each input uses at most half of the atoms, rounded up, chosen by orthogonal matching pursuit.
LinearModel k_svd(const Matrix& inputs, int atoms);

}  // namespace ot
