#pragma once

#include <string>

#include "ot/core/clip.hpp"

namespace ot::io {

/// An OpenEXR file of 32-bit floats, with the values as they are.
std::string encode_exr(const VideoFrame& frame);

}  // namespace ot::io
