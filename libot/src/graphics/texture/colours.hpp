#pragma once

#include <array>
#include <vector>

#include "ot/radon/transform.hpp"

namespace ot::texture {

using Channels = std::array<Plane, 3>;

struct Moments {
  Eigen::Vector3d mean;
  Eigen::Matrix3d covariance;
};

Moments moments_of(const Channels& channels);

/// The Wasserstein barycenter of Gaussians, of any rank. Where there are several, it is the one
/// that varies most along `main`.
Moments mix_moments(const std::vector<Moments>& all, const Vector& weights,
                    const Eigen::Vector3d& main);

/// Gives the colours these moments within [0, 1], by the least affine change. Returns the share of
/// the variance that lay outside at first.
double impose(Channels& channels, const Moments& wanted);

}  // namespace ot::texture
