#pragma once

#include "ot/video/deflicker.hpp"
#include "video/regulariser.hpp"

namespace ot::video {

/// One camera's pictures of one moment.
struct Moment {
  VideoFrame original;  ///< Empty if there is none.
  VideoFrame processed;
  VideoFrame result;
  Settled settled;

  /// What tells good matches from bad.
  [[nodiscard]] const Colours& guide() const {
    return (original.width() > 0 ? original : result).rgb;
  }
};

/// Gathers the report's measures, from some 60 rows of each frame.
class Tally {
 public:
  /// `flow` leads to `before`. It is null at the start of a shot.
  void add(const Moment& now, const Moment& before, const Flow* flow);
  void fill(DeflickerReport& report) const;

 private:
  Eigen::Array3d warping_ = Eigen::Array3d::Zero();
  double pairs_ = 0;
  double squared_change_ = 0;
  double frames_ = 0;
};

}  // namespace ot::video
