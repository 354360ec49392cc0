#pragma once

#include <vector>

#include "core/parallel.hpp"
#include "ot/core/clip.hpp"

namespace ot::video {

using Row = Eigen::Array<float, 1, Eigen::Dynamic>;

/// Calls body(first, end) on bands of the plane's rows, side by side if it is large.
template <class Body>
void for_bands(const Plane& plane, const Body& body) {
  const auto height = static_cast<int>(plane.rows());
  const int band = std::max<int>(4, 32'768 / plane.cols()) & ~1;
  parallel_for((height + band - 1) / band, 1,
               [&](int k) { body(k * band, std::min(height, (k + 1) * band)); });
}

template <class Body>
void for_rows(const Plane& plane, const Body& body) {
  for_bands(plane, [&](int first, int end) {
    for (int y = first; y < end; ++y) body(y);
  });
}

inline void resize_like(Colours& colours, const Plane& model) {
  for (Plane& plane : colours) plane.resizeLike(model);
}

inline std::vector<const Plane*> planes_of(std::initializer_list<const Colours*> pictures) {
  std::vector<const Plane*> planes;
  for (const Colours* colours : pictures) {
    for (const Plane& plane : *colours) planes.push_back(&plane);
  }
  return planes;
}

/// Where the middle of pixel `index` of `count` lies among `nodes` evenly spaced ones that cover
/// the same length: after which, and how far.
inline std::pair<int, float> between_pixels(int index, int count, int nodes) {
  const float place = std::clamp((index + 0.5F) * nodes / count - 0.5F, 0.0F, nodes - 1.0F);
  const int before = std::min(static_cast<int>(place), std::max(nodes - 2, 0));
  return {before, place - before};
}

}  // namespace ot::video
