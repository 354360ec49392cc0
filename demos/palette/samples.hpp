#pragma once

#include <string>
#include <vector>

#include "ot/core/image.hpp"

namespace ot::demo {

struct Landscape {
  std::string name;
  Image image;
};

/// Hazy hills that need no files: a dull one, and then three in stronger light.
std::vector<Landscape> draw_landscapes();

}  // namespace ot::demo
