#include <numbers>

#include "gaussian/spectrum.hpp"
#include "ot/core/error.hpp"

namespace ot {
namespace {

using gaussian::Spectrum;

Spectrum regular(const Gaussian& gaussian, Index dimension) {
  Spectrum spectrum = gaussian::checked(gaussian, dimension);
  if (spectrum.values[0] == 0)
    throw InputError("this path needs covariances that are not singular");
  return spectrum;
}

/// A Gaussian as a positive matrix of side 2d + 1, up to a twist (Kobayashi, 2023). The standard
/// one is the identity.
Matrix lifted(const Gaussian& gaussian, double twist) {
  const Index d = gaussian.mean.size();
  Matrix shear = Matrix::Identity(2 * d + 1, 2 * d + 1);
  shear.block(d, 0, 1, d) = gaussian.mean.transpose();
  shear.block(d + 1, d, d, 1) = -gaussian.mean;
  shear.block(d + 1, 0, d, d) = -gaussian.mean * gaussian.mean.transpose() / 2;
  if (d == 2) {
    shear(3, 1) += twist;
    shear(4, 0) -= twist;
  }
  Matrix diagonal = Matrix::Identity(2 * d + 1, 2 * d + 1);
  diagonal.topLeftCorner(d, d) = Spectrum(gaussian.covariance).power(-1);
  diagonal.bottomRightCorner(d, d) = gaussian.covariance;
  return shear * diagonal * shear.transpose();
}

}  // namespace

Gaussian fisher_geodesic(const Gaussian& a, const Gaussian& b, double t) {
  const Index d = a.mean.size();
  if (d > 2) throw InputError("the Fisher geodesic is for one or two dimensions");
  const Spectrum start = regular(a, d);
  regular(b, d);
  const Matrix whiten = start.power(-0.5);
  const Gaussian end{whiten * (b.mean - a.mean), whiten * b.covariance * whiten};
  // The geodesic is the shadow of the shortest one to any twist. Eigenvalues come in pairs λ and
  // 1/λ, of which the large one is the more exact.
  const auto length = [&](double twist) {
    return Spectrum(lifted(end, twist)).values.tail(d).array().log().square().sum();
  };
  double high = d == 2 ? 1 + end.mean.squaredNorm() : 0;
  double low = -high;
  for (int k = 0; k < 60 && d == 2; ++k) {
    const double step = (high - low) / std::numbers::phi;
    length(high - step) < length(low + step) ? high = low + step : low = high - step;
  }
  const Matrix between = Spectrum(lifted(end, (low + high) / 2)).power(t);
  const Matrix covariance = Spectrum(between.topLeftCorner(d, d)).power(-1);
  const Matrix colour = start.power(0.5);
  return {a.mean + colour * covariance * between.block(0, d, d, 1), colour * covariance * colour};
}

Gaussian exponential_mean(std::span<const Gaussian> all, const Vector& weights) {
  if (all.empty()) throw InputError("a mean needs at least one Gaussian");
  const Vector shares = normalized_masses(weights, std::ssize(all), "weights");
  const Index dimension = all[0].mean.size();
  Matrix precision = Matrix::Zero(dimension, dimension);
  Vector pull = Vector::Zero(dimension);
  for (Index k = 0; k < shares.size(); ++k) {
    const Matrix own = shares[k] * regular(all[k], dimension).power(-1);
    precision += own;
    pull += own * all[k].mean;
  }
  const Matrix covariance = Spectrum(precision).power(-1);
  return {covariance * pull, covariance};
}

}  // namespace ot
