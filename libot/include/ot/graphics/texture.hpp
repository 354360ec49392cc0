#pragma once

// Spot-noise textures: random phases under a given spectrum. Colours are mixed as they are encoded.

#include <cstdint>
#include <functional>
#include <memory>

#include "ot/core/image.hpp"
#include "ot/radon/barycenter.hpp"

namespace ot {

/// A seamless plane of mean 0 and variance 1. `amplitude` takes cycles a pixel along x and y, and
/// must not change when both change sign.
Plane spot_noise(const std::function<double(double, double)>& amplitude, int width, int height,
                 std::uint32_t seed);

/// Amplitudes of unit power, with frequency 0 in row rows / 2 and column columns / 2.
struct [[nodiscard]] TextureMix {
  Status status = Status::converged;
  Vector weights;
  Plane amplitudes;
};

/// Mixes exemplars of any sizes. One amplitude for each frequency is mixed, over all three
/// channels, so that they cannot drift apart. Several threads may use one at once.
class TextureMixer {
 public:
  static constexpr int max_side = 8192;

  /// Transparent pixels count as the mean colour. Throws InputError if there is no exemplar, or one
  /// is empty or too large.
  explicit TextureMixer(const std::vector<Image>& exemplars);

  /// By Radon barycenter. Weights are scaled to sum to 1, and empty means equal.
  TextureMix mix(const Vector& weights = {}, const RadonBarycenterOptions& options = {}) const;
  TextureMix blend(const Vector& weights = {}) const;

  /// A seamless tile. Its mean colour is the blend of the exemplars', and its colours' covariance
  /// their Wasserstein barycenter. With one seed and size, the noise is the same for every mix.
  [[nodiscard]] Image synthesize(const TextureMix& mix, int width, int height,
                                 std::uint32_t seed) const;

 private:
  struct Data;
  std::shared_ptr<const Data> data_;
};

}  // namespace ot
