#pragma once

#include "ot/core/clip.hpp"

namespace ot::video {

/// A picture's logarithms of linear light, over `Layers::gamma`: their mean, and two orthonormal
/// differences that shading leaves alone.
struct Logs {
  void fill(const Colours& colours);
  /// Every so many pixels, to about 256 a side.
  [[nodiscard]] Logs sampled() const;

  Plane brightness;
  std::array<Plane, 2> chroma;
};

/// The pixels of `plane` at the places of `Logs::sampled`.
Plane sampled(const Plane& plane);

}  // namespace ot::video
