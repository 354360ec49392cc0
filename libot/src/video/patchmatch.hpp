#pragma once

#include "ot/video/flow.hpp"

namespace ot::video {

/// Replaces the flow wherever a search finds a clearly better patch.
void improve_by_patchmatch(const Colours& from, const Colours& to, Flow& flow);

}  // namespace ot::video
