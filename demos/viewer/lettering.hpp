#pragma once

#include <string_view>

#include "ot/core/image.hpp"

namespace ot::viewer {

/// A label for an exported picture: a line of ASCII, light on a dark backing, `height` pixels high.
Image lettering(std::string_view text, int height);

}  // namespace ot::viewer
