#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "ot/core/image.hpp"

namespace ot::test {

/// A picture of `colour(u, v)`, with both in [0, 1] from the top left, in whole levels of `depth`
/// bits.
template <class Colour>
Image colour_picture(int width, int height, const Colour& colour, int depth = 8) {
  Image image(width, height);
  image.depth = depth;
  const float top = std::exp2(static_cast<float>(depth)) - 1;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const std::array<double, 3> value = colour((x + 0.5) / width, (y + 0.5) / height);
      for (int c = 0; c < 3; ++c)
        image.at(x, y)[c] = static_cast<float>(std::round(value[c] * top)) / top;
    }
  }
  return image;
}

template <class Level>
Image grey_picture(int width, int height, const Level& level, int depth = 16) {
  const auto grey = [&](double u, double v) {
    const auto value = static_cast<double>(level(u, v));
    return std::array{value, value, value};
  };
  return colour_picture(width, height, grey, depth);
}

/// Smooth changes of tone and hue within 0.2 of a colour.
inline Image scene_picture(double red, double green, double blue, int width = 120, int depth = 8) {
  const auto colour = [=](double u, double v) {
    const double tone = 0.25 * (v - 0.5);
    return std::array{red + tone + 0.06 * std::sin(7 * u), green + tone,
                      blue + tone + 0.06 * std::cos(11 * u * v)};
  };
  return colour_picture(width, width * 2 / 3, colour, depth);
}

inline double mean_channel(const Image& image, int channel) {
  double sum = 0;
  for (std::size_t i = channel; i < image.pixels.size(); i += 4) sum += image.pixels[i];
  return sum / static_cast<double>(image.size());
}

/// In levels of 8 bits. NaN counts as infinite.
inline double largest_difference(const Image& a, const Image& b) {
  double largest = a.size() == b.size() ? 0 : HUGE_VAL;
  for (std::size_t i = 0; i < std::min(a.pixels.size(), b.pixels.size()); ++i) {
    const double difference = 255 * std::abs(a.pixels[i] - b.pixels[i]);
    largest = std::isnan(difference) ? HUGE_VAL : std::max(largest, difference);
  }
  return largest;
}

/// A black disc of radius 0.15 on a white square.
inline Image disc_picture(double u, double v) {
  return grey_picture(200, 200,
                      [&](double x, double y) { return std::hypot(x - u, y - v) > 0.15; });
}

}  // namespace ot::test
