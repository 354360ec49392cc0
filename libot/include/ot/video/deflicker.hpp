#pragma once

// Blind temporal consistency: removes the flicker that a filter adds to a clip frame by frame. It
// streams, so memory does not grow with the clip's length. Bad input throws InputError.

#include <optional>
#include <vector>

#include "ot/core/progress.hpp"
#include "ot/core/status.hpp"
#include "ot/video/flow.hpp"

namespace ot {

/// Steadies the frames of one shot in turn.
using Steadier =
    std::function<void(const Colours& original, const Colours& processed, Colours& result)>;
/// Starts a shot. ot/learned/model.hpp makes one.
using Network = std::function<Steadier()>;

struct DeflickerOptions {
  /// Only the thesis's equation, as a baseline: it holds on to the reference frame's error, drifts,
  /// and smears across cuts.
  bool plain = false;
  /// σ, in frames, from 1 to 100. Changes of look that are quicker than this are flicker.
  int smoothing = 12;
  /// λ: how strongly fine detail is held to the previous frame. The default is 1 if `plain`, and
  /// otherwise 0.02 at 1024 pixels wide, and the same in proportion at any size.
  std::optional<double> lambda;
  double alpha = 200;  ///< A match is trusted by exp(−α × its squared difference in the original).
  /// The frame, from 0, that stays as it is and gives its look to the rest of its shot. By default
  /// each shot takes its mean look, or if `plain`, the clip takes its first frame's.
  std::optional<std::int64_t> reference;
  Matching matching = Matching::flow;
  int anchor = 0;  ///< The camera that the others follow.
  /// If set, it takes the place of the Poisson method and all the options above. It needs the
  /// original, and takes one camera and no reference.
  Network network;
  /// A network needs no flow, so without this it finds none, and the warping errors are NaN.
  bool measures_warping = true;
  Progress progress;
};

struct CameraClips {
  /// Without one, as for a time-lapse, the processed clip with its colour distribution smoothed
  /// over time is the guide.
  std::optional<Clip> original;
  Clip processed;
};

/// A frame of the result, with the alpha of the processed one, and the time of the original if any.
struct Deflickered {
  int camera;
  std::int64_t number;
  bool starts_shot;
  const VideoFrame& processed;
  const VideoFrame& result;
};

struct [[nodiscard]] DeflickerReport {
  Status status = Status::converged;
  std::int64_t frames = 0;
  std::vector<std::int64_t> cuts;  ///< The first frames of all shots but the first.
  /// The mean squared difference of each frame from the one before, along the flow and where the
  /// original's match is good: Eq. 5 of Lai et al. A frozen clip has none, so read it with `psnr`.
  struct {
    double original = 0;  ///< NaN if there is none.
    double processed = 0;
    double result = 0;
  } warping_error;
  double psnr = 0;  ///< Of the result against the processed clip, in decibels.
};

/// Hands over the frames in order of time. Several cameras see one scene at the same times.
DeflickerReport deflicker(std::span<const CameraClips> cameras,
                          const std::function<void(const Deflickered&)>& take,
                          const DeflickerOptions& options = {});

}  // namespace ot
