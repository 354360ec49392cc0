#pragma once

// The part of the flicker that a colour field describes, found ahead of the frames that are
// written.

#include "ot/video/deflicker.hpp"
#include "video/colour_field.hpp"

namespace ot::video {

/// What is known of a frame before it is worked on at full size.
struct Plan {
  bool starts_shot = false;
  Flow flow;           ///< To the frame before, unless it starts a shot.
  ColourField look;    ///< From the original to the processed clip, lately.
  ColourField excess;  ///< Of its processed colours, over the steady ones.
};

/// Gives the plans of a camera's frames in order, and ends early on a stop.
std::function<std::optional<Plan>()> plans_for(const CameraClips& camera,
                                               const DeflickerOptions& options);

/// The same without colour fields, and with flow only if the warping error is to be measured.
std::function<std::optional<Plan>()> shots_for(const CameraClips& camera,
                                               const DeflickerOptions& options);

/// exp(−α × the squared difference of the colours), for a row and three warped ones from `first`
/// on.
inline auto trust(const Colours& colours, const WarpedRow& row, int first, double alpha) {
  const auto apart = [&](int c) {
    return (colours[c].row(row.y) - row.values.row(first + c)).square();
  };
  return row.inside() *
         ((apart(0) + apart(1) + apart(2)) * static_cast<float>(-alpha)).max(-30.0F).exp();
}

}  // namespace ot::video
