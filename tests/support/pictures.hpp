#pragma once

#include <cmath>

#include "ot/core/image.hpp"

namespace ot::test {

/// A grey picture of `level(u, v)`, with both in [0, 1] from the top left.
template <class Level>
Image grey_picture(int width, int height, const Level& level) {
  Image image(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const auto value = static_cast<float>(level((x + 0.5) / width, (y + 0.5) / height));
      for (int c = 0; c < 3; ++c) image.at(x, y)[c] = value;
    }
  }
  return image;
}

/// A black disc of radius 0.15 on a white square.
inline Image disc_picture(double u, double v) {
  return grey_picture(200, 200,
                      [&](double x, double y) { return std::hypot(x - u, y - v) > 0.15; });
}

}  // namespace ot::test
