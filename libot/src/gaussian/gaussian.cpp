// A covariance is R Rᵀ for many roots R, and the distance is the least between two roots. Turning
// roots to face each other (Procrustes's problem) needs no inverse, so singular covariances are
// like any others.

#include <fmt/format.h>

#include <Eigen/SVD>
#include <utility>

#include "gaussian/spectrum.hpp"
#include "ot/core/error.hpp"

namespace ot {
namespace gaussian {

Spectrum::Spectrum(const Matrix& symmetric) {
  const Eigen::SelfAdjointEigenSolver<Matrix> solver((symmetric + symmetric.transpose()) / 2);
  values = solver.eigenvalues();
  vectors = solver.eigenvectors();
}

Spectrum checked(const Matrix& covariance) {
  if (covariance.size() == 0 || covariance.rows() != covariance.cols() || !covariance.allFinite())
    throw InputError("a covariance must be square and finite");
  const double size = covariance.cwiseAbs().maxCoeff();
  if ((covariance - covariance.transpose()).cwiseAbs().maxCoeff() > 1e-6 * size)
    throw InputError("a covariance is not symmetric");
  Spectrum spectrum(covariance);
  if (spectrum.values[0] < -1e-6 * size)
    throw InputError(
        fmt::format("a covariance has the negative variance {:.3g}", spectrum.values[0]));
  const double noise = 1e-15 * static_cast<double>(covariance.rows()) * spectrum.values.maxCoeff();
  spectrum.values = (spectrum.values.array() > noise).select(spectrum.values, 0);
  return spectrum;
}

Spectrum checked(const Gaussian& gaussian, Index dimension) {
  if (gaussian.mean.size() != dimension || gaussian.covariance.rows() != dimension)
    throw InputError("the means and covariances differ in dimension");
  if (!gaussian.mean.allFinite()) throw InputError("a mean is not finite");
  return checked(gaussian.covariance);
}

}  // namespace gaussian

namespace {

using gaussian::checked;

/// `root` times the rotation that brings it closest to `model`.
Matrix facing(const Matrix& root, const Matrix& model) {
  const Eigen::BDCSVD<Eigen::MatrixXd> svd(root.transpose() * model,
                                           Eigen::ComputeThinU | Eigen::ComputeThinV);
  return root * svd.matrixU() * svd.matrixV().transpose();
}

Matrix thin_root(const gaussian::Spectrum& spectrum, Index rank, double exponent) {
  return spectrum.vectors.rightCols(rank) *
         spectrum.values.tail(rank).array().pow(exponent).matrix().asDiagonal();
}

std::pair<Matrix, Matrix> roots_of(const Gaussian& a, const Gaussian& b) {
  const Matrix first = checked(a, a.mean.size()).power(0.5);
  return {first, facing(checked(b, a.mean.size()).power(0.5), first)};
}

}  // namespace

Gaussian fit_gaussian(const Cloud& cloud) {
  check_points(cloud.points, "cloud");
  const Vector masses = normalized_masses(cloud.masses, cloud.points.rows(), "cloud");
  // From the first point, so that a coordinate that never changes has a variance of exactly zero.
  Matrix offsets = cloud.points.rowwise() - cloud.points.row(0);
  const Eigen::RowVectorXd mean = masses.transpose() * offsets;
  offsets = masses.cwiseSqrt().asDiagonal() * (offsets.rowwise() - mean);
  return {mean + cloud.points.row(0), offsets.transpose() * offsets};
}

double gaussian_cost(const Gaussian& a, const Gaussian& b) {
  const auto [from, to] = roots_of(a, b);
  return (a.mean - b.mean).squaredNorm() + (from - to).squaredNorm();
}

AffineMap gaussian_map(const Gaussian& from, const Gaussian& to) {
  const gaussian::Spectrum source = checked(from, from.mean.size());
  const gaussian::Spectrum target = checked(to, from.mean.size());
  const Index rank = (source.values.array() > 0).count();
  const Index reach = (target.values.array() > 0).count();
  AffineMap map{Matrix::Zero(to.mean.size(), to.mean.size()), to.mean, reach <= rank};
  if (rank == 0 || reach == 0) return map;
  // Roots with only as many columns as they need: one is then turned into the other, if it can be.
  const Matrix start = thin_root(source, rank, 0.5);
  const Matrix end = thin_root(target, reach, 0.5);
  map.matrix = facing(end, start) * thin_root(source, rank, -0.5).transpose();
  map.shift -= map.matrix * from.mean;
  return map;
}

Gaussian gaussian_geodesic(const Gaussian& a, const Gaussian& b, double t) {
  const auto [from, to] = roots_of(a, b);
  const Matrix root = from + t * (to - from);
  return {a.mean + t * (b.mean - a.mean), root * root.transpose()};
}

GaussianBarycenter gaussian_barycenter(std::span<const Gaussian> all, const Vector& weights,
                                       double tolerance, int max_iterations) {
  if (all.empty()) throw InputError("a barycenter needs at least one Gaussian");
  const Vector shares = normalized_masses(weights, std::ssize(all), "weights");
  if (all.size() == 2) return {Status::converged, gaussian_geodesic(all[0], all[1], shares[1])};
  const Index dimension = all[0].mean.size();
  Gaussian mean{Vector::Zero(dimension), Matrix::Zero(dimension, dimension)};
  std::vector<Matrix> roots;
  for (Index k = 0; k < shares.size(); ++k) {
    roots.emplace_back(shares[k] * checked(all[k], dimension).power(0.5));
    mean.mean += shares[k] * all[k].mean;
    mean.covariance += shares[k] * all[k].covariance;
  }
  Matrix root = checked(mean.covariance).power(0.5);
  for (int iteration = 1; iteration <= max_iterations; ++iteration) {
    Matrix next = Matrix::Zero(dimension, dimension);
    for (const Matrix& other : roots) next += facing(other, root);
    root = next;
    const Matrix before = std::exchange(mean.covariance, root * root.transpose());
    if ((mean.covariance - before).norm() <= tolerance * before.norm())
      return {Status::converged, mean, iteration};
  }
  return {Status::iteration_limit, {}, max_iterations};
}

double takatsu_metric(const Matrix& covariance, const Matrix& u, const Matrix& v) {
  const gaussian::Spectrum axes = checked(covariance);
  for (const Matrix* change : {&u, &v}) {
    if (change->rows() != covariance.rows() || change->cols() != covariance.rows() ||
        !change->isApprox(change->transpose(), 1e-6))
      throw InputError("a change must be symmetric, and of the covariance's size");
  }
  const Matrix a = axes.vectors.transpose() * u * axes.vectors;
  const Matrix b = axes.vectors.transpose() * v * axes.vectors;
  double sum = 0;
  double beyond = 0;
  for (Index i = 0; i < a.rows(); ++i) {
    for (Index j = 0; j < a.rows(); ++j) {
      const double room = axes.values[i] + axes.values[j];
      (room > 0 ? sum : beyond) += a(i, j) * b(i, j) / (room > 0 ? 2 * room : 1);
    }
  }
  return std::abs(beyond) > 1e-14 * a.norm() * b.norm() ? beyond * HUGE_VAL : sum;
}

}  // namespace ot
