#pragma once

#include <array>
#include <vector>

#include "ot/core/plane.hpp"

namespace ot {

enum class Brush {
  reflectance,  ///< The reflectance is constant here, so every change is shading.
  shading,      ///< The shading is constant here.
  paint,        ///< Repaints the reflectance.
  soften,       ///< Where shadows are softened.
};

/// A line that the user drew on one frame.
struct Stroke {
  Brush brush = Brush::reflectance;
  std::int64_t frame = 0;
  float radius = 0.02F;           ///< As a share of the picture's longer side.
  std::array<float, 3> colour{};  ///< Of paint, in sRGB.
  std::vector<Eigen::Vector2f>
      points{};  ///< (0, 0) is the top left corner, and (1, 1) the bottom right.

  bool operator==(const Stroke&) const = default;
};

/// The same stroke, with points so close together that a disc about each makes the line.
Stroke dotted(Stroke stroke, int width, int height);

/// Raises `cover` towards 1 in a disc about each point. `softness` is the share of the radius that
/// fades.
void cover_dots(const Stroke& stroke, float softness, Plane& cover);

}  // namespace ot
