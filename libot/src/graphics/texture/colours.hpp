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

/// The Wasserstein barycenter of Gaussians, of any rank.
Moments mix_moments(const std::vector<Moments>& all, const Vector& weights);

/// Gives the colours these moments within [0, 1], by the least affine change. Directions in which
/// they hardly vary are not blown up.
void impose(Channels& channels, const Moments& wanted);

}  // namespace ot::texture
