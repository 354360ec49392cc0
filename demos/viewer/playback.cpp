#include "viewer/playback.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ot::viewer {

void Playback::declare(program::Parameters& table) {
  table.section("Playback");
  table.number("--duration", "Duration", duration, 0.1, 60, "How long each move takes.")
      .unit("s")
      .logarithmic()
      .expert();
  table.number("--hold", "Pause", hold, 0, 10, "How long it rests before each move.")
      .unit("s")
      .expert();
  table
      .choice("--easing", "Easing", easing,
              {{Easing::smooth, "smooth", "Smooth"}, {Easing::linear, "linear", "Linear"}},
              "Whether moves start and stop gently or keep one speed.")
      .expert();
  table.number("--fps", "Frame rate", fps, 1, 120, "Frames a second in exported videos.").expert();
}

double Playback::period(const Timeline& timeline) const {
  return (timeline.closed ? 1 : 2) * std::max(timeline.steps, 1) * (hold + duration);
}

double Playback::time_at(const Timeline& timeline, double seconds) const {
  if (timeline.steps == 0) return 0;
  if (timeline.film) return std::fmod(std::floor(seconds * timeline.film->fps), timeline.steps + 1);
  seconds = std::fmod(seconds, period(timeline));
  const double step = std::floor(seconds / (hold + duration));
  const double part = std::clamp((seconds - step * (hold + duration) - hold) / duration, 0.0, 1.0);
  const double time =
      step + (easing == Easing::smooth ? (1 - std::cos(std::numbers::pi * part)) / 2 : part);
  return time <= timeline.steps ? time : 2 * timeline.steps - time;
}

double Playback::seconds_at(const Timeline& timeline) const {
  const double time = std::clamp<double>(*timeline.time, 0, timeline.steps);
  if (timeline.film) return (time + 0.5) / timeline.film->fps;
  const double step = std::floor(time);
  const double eased = time - step;
  const double part =
      easing == Easing::smooth ? std::acos(1 - 2 * eased) / std::numbers::pi : eased;
  return step * (hold + duration) + hold + part * duration;
}

}  // namespace ot::viewer
