#pragma once

#include "clips/files.hpp"

namespace ot::demo {

/// A few seconds of real footage if the set-up has unpacked it, and otherwise a drawn scene.
Source sample_clip();

/// A clip that is no file.
Source source_of(Clip clip, double fps = 25);

}  // namespace ot::demo
