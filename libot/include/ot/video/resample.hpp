#pragma once

#include <span>
#include <vector>

#include "ot/core/clip.hpp"

namespace ot {

/// By averaging areas where it shrinks, and otherwise linearly.
Plane resized(const Plane& plane, int width, int height);
Colours resized(const Colours& colours, int width, int height);

/// A whole number, from 1 up to `most`, to reduce a picture by. It leaves 16 pixels a side, and
/// divides both sides if one above half of that does, which is quicker.
int even_factor(int width, int height, double most);

/// Adds a smaller plane, enlarged linearly.
void add_enlarged(const Plane& small, Plane& plane);

/// A copy of at most 320 pixels a side and at least 16, on which frames are matched and measured.
Colours thumbnail(const Colours& colours);

/// Rec. 709's, of the encoded values.
auto luma(const auto& red, const auto& green, const auto& blue) {
  return 0.2126F * red + 0.7152F * green + 0.0722F * blue;
}
Plane luma(const Colours& colours);

/// With a Gaussian of `sigma` pixels.
Plane blurred(const Plane& plane, double sigma);

/// The clip at the size of `model`. Throws InputError if their shapes differ, or their lengths
/// plainly do.
Clip matched(const Clip& clip, const Clip& model);

/// Reads clips in step.
class ClipsReader {
 public:
  explicit ClipsReader(std::vector<Clip> clips);

  /// The next frame of each clip, or of none. More frames than clips are left as they are. Throws
  /// InputError, with their names, if one clip ends before another.
  bool operator()(std::span<VideoFrame> frames);

 private:
  std::vector<Clip> clips_;
  std::vector<FrameReader> readers_;
  std::int64_t count_ = 0;
};

}  // namespace ot
