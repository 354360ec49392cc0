#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

namespace ot::io {

/// Whether the file's name holds a frame number, as in `frames/%04d.png`, and a picture's
/// extension.
bool is_numbered(const std::filesystem::path& path);

/// The files that a numbered name stands for: a run with no gap, from the first of 0 to 4 that
/// exists.
std::vector<std::filesystem::path> numbered_files(const std::filesystem::path& path);

/// Streams frames to .mp4 or a looping .gif, through the ffmpeg program, or to numbered pictures,
/// which count from 1 and whose folder is created. Nothing is left unless `finish` succeeds.
/// Throws InputError on another extension, a missing or failing ffmpeg, or a failure to write.
class VideoWriter {
 public:
  /// No numbered picture may replace one of `inputs`.
  VideoWriter(const std::filesystem::path& path, int width, int height, double fps,
              std::span<const std::filesystem::path> inputs = {});
  ~VideoWriter();

  /// Adds a frame of width × height sRGB pixels of 4 bytes, rows top first. Only numbered PNG files
  /// keep alpha; the videos ignore it.
  void write(std::span<const std::uint8_t> rgba);
  /// Completes the output, which needs at least one frame.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ot::io
