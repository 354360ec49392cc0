#pragma once

// Video files and numbered pictures, read and written a frame at a time. Link ot::clip_io. Every
// failure throws InputError with the file's name.

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "ot/core/clip.hpp"

namespace ot::io {

/// Larger frames are refused.
inline constexpr std::int64_t max_frame_pixels = 8192 * 8192;

/// How a video file holds its frames.
struct Encoding;

struct ClipFile {
  Clip clip;
  double fps = 25;  ///< On average.
  int depth = 8;    ///< Bits a channel.
  bool has_alpha = false;
  std::vector<std::filesystem::path> files;  ///< That it reads.
  std::shared_ptr<const Encoding> encoding;  ///< Null for pictures.
};

/// Of video files, in lower case. Any other that FFmpeg knows is read too.
std::vector<std::string> video_extensions();

/// A video file, numbered pictures (`frames/%04d.png`), a folder of pictures in the order of their
/// numbers, or one picture. Pictures are given the rate `fps`. A file that is cut short is refused.
ClipFile open_clip(const std::filesystem::path& path, double fps = 25);
ClipFile open_pictures(std::string name, std::vector<std::filesystem::path> files, double fps = 25);

struct ClipOutput {
  /// Gives the size, the bit depth, and if it is a video, the colour range and matrix.
  ClipFile pictures;
  /// Gives the ticks of the frames' times, and if it is a video, the rotation and the sound.
  ClipFile timing;
  int crf = 14;  ///< The encoder's quality, where lower is better. In .mkv, 0 is lossless.
  std::vector<std::filesystem::path> inputs;  ///< None of these is replaced.
};

/// Writes .mp4, .mov, .mkv or .webm, numbered pictures, or a clip of one frame as a picture.
/// Pictures may also be .exr, which takes the values as they are. Nothing is left unless `commit`
/// is called.
class ClipWriter {
 public:
  ClipWriter(const std::filesystem::path& path, const ClipOutput& output);
  ClipWriter(ClipWriter&&) noexcept;
  ~ClipWriter();

  void write(const VideoFrame& frame) { write(frame, frame); }
  /// At the time of `clock`.
  void write(const VideoFrame& frame, const VideoFrame& clock);
  /// Does all that can fail for want of room, so that several outputs appear together.
  void finish();
  void commit();

  class Sink;

 private:
  std::filesystem::path path_;
  std::unique_ptr<Sink> sink_;
  bool finished_ = false;
};

}  // namespace ot::io
