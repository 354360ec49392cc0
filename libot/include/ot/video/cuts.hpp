#pragma once

#include <vector>

#include "ot/core/clip.hpp"
#include "ot/core/progress.hpp"

namespace ot {

/// The first frames of all shots but the first. Changes of exposure and flashes of one frame are
/// not cuts. After a stop, those found so far.
std::vector<std::int64_t> find_cuts(const Clip& clip, const Progress& progress = {});

}  // namespace ot
