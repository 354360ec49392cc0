#pragma once

// What a window plays: a stretch of a clip, reduced, in memory.

#include "clips/files.hpp"

namespace ot::demo {

/// A picture of 8 bits.
struct Still {
  explicit Still(const VideoFrame& frame);

  void fill(VideoFrame& frame) const;
  [[nodiscard]] VideoFrame frame() const;

  int width;
  int height;
  std::vector<std::uint8_t> rgba;
  float brightness;  ///< The mean luma, in levels.
};
using Stills = std::vector<std::shared_ptr<const Still>>;

viewer::Card card_of(const io::ClipFile& file, const Still& still);

/// The frames of a preview, and their size.
struct Stretch {
  /// As large and as long from `from` on as `reels` of them can be in about 800 MB.
  Stretch(const Clip& clip, std::int64_t from, std::size_t reels);

  bool operator==(const Stretch&) const = default;

  std::int64_t first;
  int count;
  int width;
  int height;
};

/// Reads frames as they are first asked for. Only jobs may use one.
class Reel {
 public:
  Reel(Source from, const Stretch& part) : source(std::move(from)), stretch(part) {}

  /// Whether the frame is there, once all up to it have been read. Not after a stop.
  bool reach(int index, const std::stop_token& stop);
  /// It must not outlive the reel.
  [[nodiscard]] Clip clip();

  const Source source;
  const Stretch stretch;
  Stills stills;

 private:
  FrameReader read_;
  VideoFrame frame_;
  std::int64_t next_ = 0;
  bool ended_ = false;
};

/// Keeps the reels of the last job for the next.
class Reels {
 public:
  /// One for each source, and null for a null one.
  std::vector<std::shared_ptr<Reel>> of(std::span<const Source> sources, const Stretch& stretch);

 private:
  std::vector<std::shared_ptr<Reel>> kept_;
};

/// The parameters that choose what a window shows of a clip.
class Playhead {
 public:
  void declare(program::Parameters& table, bool wipes = true);
  /// Fits their ranges to what is shown.
  void follow(const Stretch& stretch, std::int64_t frames);
  [[nodiscard]] viewer::Timeline timeline(viewer::Film film);
  /// The frame that is shown, among so many.
  [[nodiscard]] std::size_t index(std::size_t count) const {
    return std::min<std::size_t>(time, count - 1);
  }

  double time = 0;
  std::int64_t from = 0;
  double wipe = 0.5;

 private:
  int count_ = 0;
  std::int64_t first_ = 0;
  bool is_part_ = false;
  program::Parameter* from_ = nullptr;
};

}  // namespace ot::demo
