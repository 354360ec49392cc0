#pragma once

#include "ot/io/clip.hpp"

namespace ot::io {

ClipFile open_video(const std::filesystem::path& path);

}  // namespace ot::io
