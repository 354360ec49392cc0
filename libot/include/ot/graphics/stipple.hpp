#pragma once

// Stippling: evenly spaced dots whose density follows darkness.

#include <array>
#include <cstdint>
#include <vector>

#include "ot/core/image.hpp"
#include "ot/core/progress.hpp"
#include "ot/core/status.hpp"

namespace ot {

inline constexpr int max_stipple_dots = 200'000;

/// Turns a pixel into the ink that it needs. By default that is (1 − luma) × alpha.
struct Tone {
  double brightness = 0;  ///< Added to the luma, after contrast.
  double contrast = 1;    ///< Scales the luma about one half.
  double gamma = 1;       ///< The ink is raised to this power.
  bool invert = false;    ///< Ink goes where the picture is bright, for light dots on dark paper.

  bool operator==(const Tone&) const = default;
};

enum class Spacing {
  voronoi,     ///< Secord's weighted Voronoi stippling. It is several times faster.
  blue_noise,  ///< Each dot is the centroid of a power cell that holds an equal share of the ink.
};

struct StippleOptions {
  int count = 20'000;   ///< From 1 to `max_stipple_dots`.
  int iterations = 20;  ///< Of Lloyd's method. More space the dots more evenly.
  Spacing spacing = Spacing::voronoi;
  Tone tone;
  std::uint64_t seed = 0;
  Progress progress;
};

/// Lengths are in units of the picture's longer side. The origin is its centre, and y points down.
struct Dot {
  float x = 0;
  float y = 0;
  float ink = 0;                  ///< Around the dot, in [0, 1].
  float angle = 0;                ///< Of the picture's contours there: radians from x towards y.
  std::array<float, 3> colour{};  ///< The picture's, in sRGB.
};

struct [[nodiscard]] Stipple {
  Status status = Status::converged;  ///< Or `cancelled`, with no dots.
  float width = 0;
  float height = 0;
  float area_per_dot = 0;  ///< Where the ink is 1. Elsewhere, divide by the ink.
  std::vector<Dot> dots;
};

/// Places exactly `options.count` dots, the same for a seed at any thread count.
/// Throws InputError on options out of range and on a picture that needs no ink.
Stipple stipple(const Image& picture, const StippleOptions& options = {});

}  // namespace ot
