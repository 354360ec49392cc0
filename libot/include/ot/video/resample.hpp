#pragma once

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

/// Reads the next frame of both, or of neither. Throws InputError, with the clips' names, if one
/// ends before the other.
class PairReader {
 public:
  /// Without a second clip, its frames are left as they are.
  PairReader(const Clip& first, const Clip* second);

  bool operator()(VideoFrame& first, VideoFrame& second);

 private:
  std::array<std::string, 2> names_;
  std::array<FrameReader, 2> readers_;
  std::int64_t count_ = 0;
};

}  // namespace ot
