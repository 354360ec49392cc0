#pragma once

// A small rendered animation whose reflectance and shading are known: a sample, and a test.

#include "ot/video/flow.hpp"

namespace ot {

/// In linear light.
struct SceneLayers {
  Colours reflectance;
  Plane shading;
  Flow flow;  ///< To the frame before.

  /// Their product, in sRGB.
  [[nodiscard]] VideoFrame frame() const;
};

/// Painted balls roll about a tiled floor before a brick wall, under a soft sun, as the camera
/// drifts.
SceneLayers draw_scene(std::int64_t number, int width, int height);

}  // namespace ot
