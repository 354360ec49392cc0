#pragma once

#include "ot/core/image.hpp"

namespace ot::demo {

/// Shaded solids on white, which need no files.
Image draw_ring();
Image draw_balls();

}  // namespace ot::demo
