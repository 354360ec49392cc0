#pragma once

// Transport between Gaussians, in closed form. Covariances may be singular. One that is not
// symmetric and positive semi-definite, or sizes that disagree, throw InputError.

#include <span>

#include "ot/core/measure.hpp"
#include "ot/core/status.hpp"

namespace ot {

struct Gaussian {
  Vector mean;
  Matrix covariance;
};

/// With the cloud's own mean and covariance.
Gaussian fit_gaussian(const Cloud& cloud);

/// The squared Wasserstein distance.
double gaussian_cost(const Gaussian& a, const Gaussian& b);

/// x goes to matrix × x + shift.
struct AffineMap {
  Matrix matrix;
  Vector shift;
  /// If not, the target varies in more directions than the source, and no linear map reaches it.
  /// This one then gives the mean of the places that each point is spread over.
  bool is_onto = true;
};

/// Directions in which the source does not vary go to the target's mean.
AffineMap gaussian_map(const Gaussian& from, const Gaussian& to);

/// The displacement interpolation at time t.
Gaussian gaussian_geodesic(const Gaussian& a, const Gaussian& b, double t);

struct [[nodiscard]] GaussianBarycenter {
  Status status = Status::converged;
  Gaussian gaussian;  ///< Empty unless `status` is `converged`.
  int iterations = 0;
};

/// Weights are scaled to sum to 1, and empty means equal. The tolerance is on the last change of
/// the covariance, relative to its size.
GaussianBarycenter gaussian_barycenter(std::span<const Gaussian> all, const Vector& weights = {},
                                       double tolerance = 1e-11, int max_iterations = 100'000);

/// Takatsu's inner product of two symmetric changes of a covariance. A small change U costs
/// g(U, U). It is infinite if both make the covariance grow in a direction where it is zero.
double takatsu_metric(const Matrix& covariance, const Matrix& u, const Matrix& v);

// Two paths of information geometry, for comparison. They need covariances that are not singular.

/// The geodesic of the Fisher metric, in one or two dimensions.
Gaussian fisher_geodesic(const Gaussian& a, const Gaussian& b, double t);

/// The mean of the natural parameters, which for two is the geodesic of the e-connection.
Gaussian exponential_mean(std::span<const Gaussian> all, const Vector& weights = {});

}  // namespace ot
