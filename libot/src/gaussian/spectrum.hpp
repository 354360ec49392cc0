#pragma once

#include <Eigen/Eigenvalues>

#include "ot/gaussian/gaussian.hpp"

namespace ot::gaussian {

/// The axes of a symmetric matrix.
struct Spectrum {
  explicit Spectrum(const Matrix& symmetric);

  /// The matrix with `function` applied to its eigenvalues.
  template <class Function>
  [[nodiscard]] Matrix with(const Function& function) const {
    return vectors * values.unaryExpr(function).asDiagonal() * vectors.transpose();
  }
  [[nodiscard]] Matrix power(double exponent) const {
    return with([&](double value) { return value > 0 ? std::pow(value, exponent) : 0; });
  }

  Vector values;  ///< Rising.
  Matrix vectors;
};

/// Of a covariance, with the eigenvalues that are only rounding set to zero. Throws InputError.
Spectrum checked(const Matrix& covariance);
Spectrum checked(const Gaussian& gaussian, Index dimension);

}  // namespace ot::gaussian
