#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace ot {

/// A picture in sRGB. `Image(w, h)` is opaque black.
struct Image {
  int width = 0;
  int height = 0;
  /// RGBA, rows top first. Colours are sRGB-encoded, in [0, 1] unless the picture is HDR, and not
  /// multiplied by alpha. All four channels are always there, whatever the flags below say.
  std::vector<float> pixels;
  int depth = 8;  ///< Bits a channel in its file: 8, 16 or 32. Writers keep it if they can.
  bool has_alpha = false;  ///< If false, alpha is 1 and writers ignore it.
  bool grey = false;       ///< If true, R = G = B and writers store one channel if they can.

  Image() = default;
  Image(int columns, int rows) : width(columns), height(rows), pixels(4 * size()) {
    for (std::size_t i = 3; i < pixels.size(); i += 4) pixels[i] = 1;
  }

  /// The number of pixels.
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(width) * height; }

  /// The pixel in column `x` and row `y`.
  [[nodiscard]] std::span<float, 4> at(int x, int y) {
    return std::span<float, 4>(&pixels[4 * (static_cast<std::size_t>(y) * width + x)], 4);
  }
  [[nodiscard]] std::span<const float, 4> at(int x, int y) const {
    return std::span<const float, 4>(&pixels[4 * (static_cast<std::size_t>(y) * width + x)], 4);
  }
};

/// Decodes to linear light. The curve continues beyond [0, 1].
inline float srgb_to_linear(float value) {
  return value <= 0.04045f ? value / 12.92f : std::pow((value + 0.055f) / 1.055f, 2.4f);
}

/// The inverse of `srgb_to_linear`. Both map 0 and 1 to themselves exactly.
inline float linear_to_srgb(float value) {
  return value <= 0.0031308f ? value * 12.92f : 1.055f * (std::pow(value, 1 / 2.4f) - 1) + 1;
}

/// Rec. 709 luma of encoded values. Exactly the common value where R = G = B.
inline float luma(std::span<const float, 4> pixel) {
  return pixel[1] + 0.2126f * (pixel[0] - pixel[1]) + 0.0722f * (pixel[2] - pixel[1]);
}

}  // namespace ot
