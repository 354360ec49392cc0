#pragma once

// The Fast Slant Stack Radon transform (Averbuch et al.): sums along lines through an image that is
// interpolated by its Fourier series. It is in a target of its own, ot::radon, since FFTW is under
// the GPL.

#include <memory>

#include "ot/core/matrix.hpp"
#include "ot/core/plane.hpp"
#include "ot/core/progress.hpp"
#include "ot/core/status.hpp"

namespace ot {

struct RadonInverseOptions {
  /// On the residual of the normal equations, relative to their right side. The error of the image
  /// is about as large. Floats end near 1e-6.
  double tolerance = 1e-5;
  int max_iterations = 100;
  Progress progress;
};

struct [[nodiscard]] RadonInverse {
  Status status = Status::converged;
  Plane image;  ///< Empty unless `status` is `converged`.
  int iterations = 0;
};

/// For images of one size, which it centres in a square of side n. Projections have a row for each
/// of 2n directions, and 2n bins. With x and y counted from the centre, row l < n sums the pixels
/// with x + s y = bin − n + ½, where s = (2l + 1 − n) / n, and row n + l those with y + s x equal
/// to that.
///
/// It is cheap to copy, and several threads may use one at once. Bad sizes throw InputError.
class RadonTransform {
 public:
  static constexpr Index max_side = 8192;

  RadonTransform(Index rows, Index columns);

  [[nodiscard]] Index side() const;

  [[nodiscard]] Plane apply(const Plane& image) const;
  [[nodiscard]] Plane adjoint(const Plane& projections) const;
  /// Filtered back-projection: within a few percent of `inverse`, and several times faster.
  [[nodiscard]] Plane rough_inverse(const Plane& projections) const;
  /// The image whose projections are closest in least squares, after the ramp filter that also
  /// preconditions the conjugate gradients.
  RadonInverse inverse(const Plane& projections, const RadonInverseOptions& options = {}) const;

 private:
  class Engine;
  std::shared_ptr<const Engine> engine_;
};

}  // namespace ot
