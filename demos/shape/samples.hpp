#pragma once

#include "ot/graphics/shape.hpp"
#include "viewer/file_cache.hpp"

namespace ot::demo {

inline constexpr int sample_count = 7;

/// A family of chairs. Number `first`, from 1, comes before the others.
std::vector<viewer::Source<Shape>> sample_chairs(int first);

}  // namespace ot::demo
