#pragma once

#include <stop_token>

#include "ot/core/clip.hpp"
#include "video/window.hpp"

namespace ot::video {

/// The thumbnails of one moment.
struct Glimpse {
  Colours main;       ///< Cuts are looked for here.
  Colours companion;  ///< Of another clip, if there is one.
  bool starts_shot = false;
  Plane alpha;  ///< Of `main`. Empty if it is opaque.
};

using Glimpses = Window<Glimpse>::Source;

/// Of a clip and perhaps its companion, which have one size. The first starts a shot, and so does
/// each after a cut. Changes of exposure and flashes of one frame are not cuts. It ends early on a
/// stop.
Glimpses glimpses_of(const Clip& main, const Clip* companion, const std::stop_token& stop);

}  // namespace ot::video
