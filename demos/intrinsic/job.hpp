#pragma once

#include "clips/files.hpp"
#include "ot/video/intrinsic.hpp"

namespace ot::demo {

/// Clips and what to do with them.
struct Splitting {
  /// The input, and to composite, a foreground and its matte.
  std::vector<Source> sources;
  program::Paths stroke_files;
  std::vector<Stroke> strokes;
  IntrinsicOptions options;
  double softening = 0;  ///< A share of the longer side.
  bool writes_floats = false;
  int crf = 14;

  /// The sources at the input's size and length, with the matte as one.
  [[nodiscard]] std::vector<Clip> clips() const;
  [[nodiscard]] bool has_edits() const;

  /// Writes a folder of layers, the strokes, or the edited clip. With no `file` it only computes.
  /// Returns the cuts, and adds the time spent on files to `file_seconds`.
  std::vector<std::int64_t> write(const std::filesystem::path& file, const Progress& progress,
                                  double& file_seconds) const;
};

/// Splits and edits frames in turn. A copy goes on from the same place.
class Splitter {
 public:
  /// `cuts` are by clip, and `first` is the number of the frame that it starts on.
  Splitter(const IntrinsicOptions& options, std::vector<std::vector<std::int64_t>> cuts,
           std::int64_t first);

  /// `frames` are one of each clip. Returns the input's layers, and fills in `edited` if that is
  /// not null.
  Layers next(const Splitting& job, std::span<const VideoFrame> frames, VideoFrame* edited);

 private:
  std::array<IntrinsicSolver, 2> solvers_;
  std::vector<std::vector<std::int64_t>> cuts_;
  std::int64_t number_;
};

}  // namespace ot::demo
