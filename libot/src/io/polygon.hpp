#pragma once

#include <span>

#include "ot/core/mesh.hpp"

namespace ot::io {

/// Adds triangles that cover a face, convex or not. Fewer than three corners add nothing.
void add_polygon(Mesh& mesh, std::span<const int> corners);

}  // namespace ot::io
