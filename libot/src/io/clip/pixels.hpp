#pragma once

// Between FFmpeg's frames and ours. Each chroma sample is repeated over its pixels and averaged
// back, and colours outside the gamut are kept, so a frame that is not changed comes back bit for
// bit.

#include "io/clip/av.hpp"

namespace ot::io {

/// Whether the two functions below take it: whole bytes or little-endian words of integers.
bool is_plain(AVPixelFormat format);

/// Its tags give the matrix and the range. An unknown matrix is BT.601, as in FFmpeg.
void unpack(const AVFrame& packed, VideoFrame& frame);
void pack(const VideoFrame& frame, AVFrame& packed);

/// One of the eight ways to turn or mirror a picture.
struct Turn {
  explicit Turn(const std::optional<DisplayMatrix>& matrix);

  [[nodiscard]] bool is_none() const { return !transposes && !mirrors && !flips; }
  /// From stored to upright, or `back`.
  void apply(const VideoFrame& from, VideoFrame& to, bool back) const;

  bool transposes = false;
  bool mirrors = false;  ///< Left to right, after that.
  bool flips = false;
};

}  // namespace ot::io
