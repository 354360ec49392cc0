#pragma once

// Colour grading by example: gives a clip the look of a model, steadily over time. It keeps under a
// kilobyte for each frame. Bad input throws InputError.

#include <optional>
#include <vector>

#include "ot/core/progress.hpp"
#include "ot/core/status.hpp"
#include "ot/graphics/lut.hpp"
#include "ot/video/tones.hpp"

namespace ot {

/// What grading needs to know of a clip.
struct [[nodiscard]] ClipTones {
  Status status = Status::converged;
  /// For each frame: the background's or the whole picture's, and with a matte, the foreground's.
  std::vector<std::vector<Tones>> segments;
  std::vector<std::int64_t> cuts;  ///< The first frames of all shots but the first.
  /// For each frame, the first of the run in which nearly all the picture has stood still.
  std::vector<std::int64_t> still_since;
};

/// A matte for `clip`, from a clip or one picture whose alpha, or else brightness, is the
/// foreground.
Clip matte_for(const Clip& clip, const Clip& matte);

/// `matte` is null, or from `matte_for`. Transparent pixels and black bars do not count.
ClipTones measure_tones(const Clip& clip, const Clip* matte = nullptr,
                        const Progress& progress = {});

struct GradeOptions {
  int representatives = 4;  ///< The most frames that stand for the model.
  /// The mean frames from one keyframe to the next. With 1, every frame is matched on its own.
  int spacing = 48;
  std::uint32_t seed = 0;
};

class VideoGrade {
 public:
  /// Matches each frame to its nearest representative, and then keeps the maps only at keyframes of
  /// low curvature, with geodesics between. Each shot is on its own.
  VideoGrade(const ClipTones& input, const ClipTones& model, const GradeOptions& options = {});

  [[nodiscard]] const std::vector<std::int64_t>& representatives() const {
    return representatives_;
  }
  /// For each frame, which of those it was matched to.
  [[nodiscard]] const std::vector<int>& matches() const { return matches_; }
  [[nodiscard]] std::vector<std::int64_t> cuts() const {
    return {starts_.begin() + 1, starts_.end() - 1};
  }
  [[nodiscard]] const std::vector<std::int64_t>& keyframes() const { return keyframes_; }
  /// Of the maps that were matched frame by frame, in units of CIELAB a frame squared.
  [[nodiscard]] const std::vector<float>& curvature() const { return curvature_; }

  [[nodiscard]] ToneMap map(std::int64_t frame, int segment = 0) const;
  /// The mean of the maps over a shot, from 0.
  [[nodiscard]] ColourLut shot_lut(std::size_t shot, int segment = 0) const;

  /// Goes `strength` of the way. `matte` is needed if the input was measured with one. Unless
  /// `keeps_halos`, the change of brightness is smoothed up to the picture's edges, which keeps
  /// noise from being stretched and hides the matte's border.
  void apply(std::int64_t frame, Colours& colours, const Plane* matte = nullptr,
             double strength = 1, bool keeps_halos = false) const;

 private:
  std::vector<std::int64_t> starts_;  ///< Of the shots, and then the end.
  std::vector<std::int64_t> representatives_;
  std::vector<int> matches_;
  std::vector<std::int64_t> keyframes_;
  std::vector<float> curvature_;
  std::vector<std::vector<ToneMap>> keys_;  ///< By segment and keyframe.
};

}  // namespace ot
