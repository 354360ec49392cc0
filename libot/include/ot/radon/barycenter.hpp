#pragma once

// Radon barycenters: the inverse transform of the 1-D barycenters of the grids' projections.
//
// Choose them for large 2-D grids and weights that change often. They have no blur, and are exact
// for translated and scaled copies, but otherwise only resemble Wasserstein barycenters.

#include <vector>

#include "ot/core/measure.hpp"
#include "ot/radon/transform.hpp"

namespace ot {

struct RadonBarycenterOptions {
  bool rough = false;  ///< Takes `RadonTransform::rough_inverse`, for a preview.
  RadonInverseOptions inverse{.tolerance = 1e-4};
};

struct [[nodiscard]] RadonBarycenter {
  Status status = Status::converged;
  /// The closest to the inverse that are not negative and sum to 1. Empty unless `status` is
  /// `converged`.
  Plane masses;
  int iterations = 0;
};

/// Keeps each grid's projections as running sums: 16 bytes for each cell of the enclosing square.
/// Several threads may use one at once.
class RadonBarycenters {
 public:
  /// Grids have two dimensions and one shape, and each is scaled to sum to 1. Throws InputError.
  explicit RadonBarycenters(const std::vector<Grid>& grids);

  /// Weights are scaled to sum to 1 and may be zero. Empty means equal.
  RadonBarycenter solve(const Vector& weights = {},
                        const RadonBarycenterOptions& options = {}) const;

 private:
  RadonTransform transform_;
  std::vector<Plane> sums_;
  std::vector<Plane> residues_;  ///< Of each grid: what its own barycenter misses of it.
};

}  // namespace ot
