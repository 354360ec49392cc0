#pragma once

#include <filesystem>
#include <glm/glm.hpp>
#include <vector>

namespace ot::demo {

/// Linear light on a disc that has the zenith in its middle and keeps areas. Each level has half
/// the side of the one before, and is blurred by about one of its texels.
struct Environment {
  static constexpr int side = 512;
  /// The σ of the first level, in radians.
  static constexpr float sharpest = 0.8F * 4 / side;

  std::vector<std::vector<glm::vec4>> levels;
};

/// From a panorama with the zenith along its top, scaled to a mean brightness like the studio's.
Environment read_environment(const std::filesystem::path& file);

/// Soft boxes and a window, around a floor.
Environment studio_environment();

}  // namespace ot::demo
