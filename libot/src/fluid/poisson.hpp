#pragma once

#include "ot/fluid/fluid.hpp"
#include "radon/fft.hpp"

namespace ot::fluid {

/// Solves (DᵀD + MᵀM ⊗ L) φ = f on the planes at the ends of the time steps. D and M are the rate
/// and the mean over each step, and L is minus the Laplacian, with no flow across the border.
class SpaceTimePoisson {
 public:
  /// `spacing` is that of the rows and of the columns.
  SpaceTimePoisson(Index rows, Index columns, const Eigen::Array2f& spacing, int steps);

  /// In place, and up to a constant.
  void solve(std::vector<Plane>& planes) const;

 private:
  radon::Cosines cosines_;
  Plane couplings_;            ///< Between one plane and the next, for each frequency.
  std::vector<Plane> pivots_;  ///< Their inverses.
};

}  // namespace ot::fluid
