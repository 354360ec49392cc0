#include "graphics/texture/colours.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/SVD>

#include "core/parallel.hpp"

namespace ot::texture {
namespace {

using Eigen::Matrix3d;

Matrix3d root_of(const Matrix3d& covariance) {
  const Eigen::SelfAdjointEigenSolver<Matrix3d> parts(covariance);
  return parts.eigenvectors() * parts.eigenvalues().cwiseMax(0).cwiseSqrt().asDiagonal() *
         parts.eigenvectors().transpose();
}

/// The square root of the same covariance that is closest to `other`.
Matrix3d aligned(const Matrix3d& root, const Matrix3d& other) {
  const Eigen::JacobiSVD<Matrix3d> parts(root.transpose() * other,
                                         Eigen::ComputeFullU | Eigen::ComputeFullV);
  return root * parts.matrixU() * parts.matrixV().transpose();
}

}  // namespace

Moments moments_of(const Channels& channels) {
  const Index rows = channels[0].rows();
  const Eigen::Vector3f base(channels[0](0, 0), channels[1](0, 0), channels[2](0, 0));
  std::vector<Eigen::Matrix<double, 3, 4>> sums(rows);
  parallel_for(static_cast<int>(rows), 64, [&](int row) {
    const auto offsets = [&](int c) { return channels[c].row(row) - base[c]; };
    for (int c = 0; c < 3; ++c) {
      sums[row](c, 3) = offsets(c).sum();
      for (int d = 0; d <= c; ++d)
        sums[row](c, d) = sums[row](d, c) = (offsets(c) * offsets(d)).sum();
    }
  });
  Eigen::Matrix<double, 3, 4> means = Eigen::Matrix<double, 3, 4>::Zero();
  for (const auto& sum : sums) means += sum / channels[0].size();
  return {base.cast<double>() + means.col(3),
          means.leftCols<3>() - means.col(3) * means.col(3).transpose()};
}

Moments mix_moments(const std::vector<Moments>& all, const Vector& weights,
                    const Eigen::Vector3d& main) {
  Moments mixed{Eigen::Vector3d::Zero()};
  Matrix3d root = main.normalized() * main.normalized().transpose() + 1e-3 * Matrix3d::Identity();
  for (int round = 0; round < 20; ++round) {
    Matrix3d next = Matrix3d::Zero();
    for (Index s = 0; s < weights.size(); ++s)
      next += weights[s] * aligned(root_of(all[s].covariance), root);
    root = next;
  }
  for (Index s = 0; s < weights.size(); ++s) mixed.mean += weights[s] * all[s].mean;
  mixed.covariance = root * root.transpose();
  return mixed;
}

double impose(Channels& channels, const Moments& wanted) {
  Eigen::ArrayXd excess = Eigen::ArrayXd::Zero(channels[0].rows());
  // Clipping moves the moments again, by less each time.
  for (int round = 0; round < 100; ++round) {
    const Moments now = moments_of(channels);
    const double spread = std::sqrt(wanted.covariance.trace());
    if (round > 0 && (now.mean - wanted.mean).norm() <= 0.003 * spread + 1e-6 &&
        (now.covariance - wanted.covariance).norm() <= 0.003 * spread * spread + 1e-12)
      break;
    const Matrix3d floor = (1e-5 * now.covariance.trace() + 1e-20) * Matrix3d::Identity();
    const Matrix3d root = root_of(now.covariance + floor);
    const Eigen::Matrix3f map =
        (aligned(
             root_of(wanted.covariance + 1e-5 * wanted.covariance.trace() * Matrix3d::Identity()),
             root) *
         root.inverse())
            .cast<float>();
    parallel_for(static_cast<int>(channels[0].rows()), 64, [&](int row) {
      Eigen::Array<float, 3, Eigen::Dynamic, Eigen::RowMajor> old(3, channels[0].cols());
      for (int c = 0; c < 3; ++c)
        old.row(c) = channels[c].row(row) - static_cast<float>(now.mean[c]);
      for (int c = 0; c < 3; ++c) {
        auto line = channels[c].row(row);
        line = static_cast<float>(wanted.mean[c]) + map(c, 0) * old.row(0) +
               map(c, 1) * old.row(1) + map(c, 2) * old.row(2);
        if (round == 0) excess[row] += (line - line.max(0).min(1)).square().sum();
        line = line.max(0).min(1);
      }
    });
  }
  return excess.sum() / static_cast<double>(channels[0].size()) /
         (wanted.covariance.trace() + 1e-12);
}

}  // namespace ot::texture
