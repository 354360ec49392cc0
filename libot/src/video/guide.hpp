#pragma once

#include "video/glimpses.hpp"

namespace ot::video {

/// Makes each picture the companion of a steadier one, whose every channel has the 1-D transport
/// barycenter of the distributions around it in its shot. `smoothing` is σ in frames.
Glimpses with_guide(Glimpses source, double smoothing);

/// Of a frame `offset` away, under a Gaussian of that σ. It is cut off at `reach_for(smoothing)`.
inline float closeness(int offset, double smoothing) {
  return static_cast<float>(std::exp(-0.5 * offset * offset / (smoothing * smoothing)));
}
inline int reach_for(double smoothing) {
  return static_cast<int>(std::ceil(2.5 * smoothing));
}

}  // namespace ot::video
