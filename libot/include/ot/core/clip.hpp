#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>

#include "ot/core/image.hpp"
#include "ot/core/plane.hpp"

namespace ot {

/// Red, green and blue as the file encodes them, with 0 as black and 1 as white. Values may lie
/// outside that range.
using Colours = std::array<Plane, 3>;

/// An upright picture of a clip.
struct VideoFrame {
  Colours rgb;
  Plane alpha;            ///< Empty if it is opaque.
  std::int64_t time = 0;  ///< This and the next are in the ticks of its file.
  std::int64_t duration = 1;

  [[nodiscard]] int width() const { return static_cast<int>(rgb[0].cols()); }
  [[nodiscard]] int height() const { return static_cast<int>(rgb[0].rows()); }
};

VideoFrame to_frame(const Image& image);
Image to_image(const VideoFrame& frame);

/// Fills in the next frame, in the memory that it has. False after the last.
using FrameReader = std::function<bool(VideoFrame&)>;

/// Frames of one size that can be read from the start, any number of times and at the same time.
struct Clip {
  std::string name;  ///< For errors.
  int width = 0;
  int height = 0;
  std::int64_t frames = 0;  ///< For a video file this counts packets, which may be a few more.
  std::function<FrameReader()> open;
};

/// The clip of `frames` frames that make(number) gives.
Clip make_clip(std::string name, std::int64_t frames, std::function<VideoFrame(std::int64_t)> make);

}  // namespace ot
