#pragma once

#include <atomic>
#include <future>

#include "ot/io/video.hpp"
#include "viewer/gl.hpp"
#include "viewer/playback.hpp"

namespace ot::viewer {

/// The format that `file` asks for. Throws InputError if there is none, or if the file cannot be
/// written or would replace one of `inputs`.
Format output_format(const std::filesystem::path& file, const Demo& demo,
                     const program::Paths& inputs);

/// Saves what `gl::Target::read` gave.
void write_picture(const std::filesystem::path& file, glm::ivec2 size,
                   std::span<const std::uint8_t> rgba);

/// Writes one file a step at a time, so that the window stays live: the caller's thread draws a
/// frame while another encodes the one before. Destroying it early leaves no file.
class Exporter {
 public:
  Exporter(Demo& demo, std::filesystem::path file, const Format& format, const Playback& playback,
           const program::Paths& inputs);
  Exporter(const Exporter&) = delete;
  Exporter& operator=(const Exporter&) = delete;
  ~Exporter();

  /// Does a little more, waiting a few milliseconds at most. True once the file is complete.
  /// Throws InputError if it cannot be.
  bool advance();

  [[nodiscard]] Activity activity() const;

 private:
  std::vector<std::uint8_t> draw(std::optional<double> seconds);

  Demo& demo_;
  program::Stopwatch clock_;
  int view_ = 0;
  std::filesystem::path file_;
  Playback playback_;
  std::optional<gl::Target> target_;
  std::optional<io::VideoWriter> video_;
  int frames_ = 0;
  int sent_ = 0;
  std::vector<std::uint8_t> drawn_;  ///< The next frame, if it is ready.
  std::atomic<double> fraction_ = 0;
  std::stop_source stop_;
  std::future<void> writing_;
};

}  // namespace ot::viewer
