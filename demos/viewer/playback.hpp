#pragma once

#include "viewer/demo.hpp"

namespace ot::viewer {

/// Maps seconds of playback, in the window and in videos, to a timeline's time.
struct Playback {
  enum class Easing { smooth, linear };

  double duration = 2;
  double hold = 0.6;
  Easing easing = Easing::smooth;
  int fps = 30;

  void declare(program::Parameters& table);

  /// The seconds after which playback repeats.
  [[nodiscard]] double period(const Timeline& timeline) const;
  [[nodiscard]] double time_at(const Timeline& timeline, double seconds) const;
  /// When playback first moves on from the timeline's current time.
  [[nodiscard]] double seconds_at(const Timeline& timeline) const;
};

}  // namespace ot::viewer
