#pragma once

#include <algorithm>

#include "ot/core/plane.hpp"

namespace ot::video {

/// A distribution on a line, by its values at evenly spaced ranks. Their weighted means are
/// transport barycenters, and the transport map takes each to its fellow.
using Quantiles = Eigen::Array<float, 64, 1>;

/// Of values from about 0 to 1, with weights of a positive sum.
inline Quantiles quantiles_of(const Plane& values, const Plane& weights) {
  constexpr int bins = 1024;
  Eigen::ArrayXd masses = Eigen::ArrayXd::Zero(bins + 1);
  for (Eigen::Index i = 0; i < values.size(); ++i)
    masses[static_cast<int>(std::clamp(values(i), 0.0F, 1.0F) * (2 * bins) + 1) / 2] += weights(i);
  masses *= static_cast<double>(Quantiles::SizeAtCompileTime) / masses.sum();
  Quantiles quantiles;
  double below = 0;
  for (int k = 0, bin = 0; k < quantiles.size(); ++k) {
    while (below + masses[bin] < k + 0.5) below += masses[bin++];
    quantiles[k] = static_cast<float>(bin - 0.5 + (k + 0.5 - below) / masses[bin]) / bins;
  }
  return quantiles;
}

/// How far transport moves `value`. Beyond the ends, as far as it moves them.
inline float displacement(const Quantiles& from, const Quantiles& to, float value) {
  const auto after = std::clamp<Eigen::Index>(
      std::upper_bound(from.begin(), from.end(), value) - from.begin(), 1, from.size() - 1);
  const float part = std::clamp(
      (value - from[after - 1]) / std::max(from[after] - from[after - 1], 1e-9F), 0.0F, 1.0F);
  return std::lerp(to[after - 1] - from[after - 1], to[after] - from[after], part);
}

}  // namespace ot::video
