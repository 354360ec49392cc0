#pragma once

#include "ot/core/mesh.hpp"

namespace ot::geometry {

/// Joins vertices that coincide, drops triangles that are repeated or have no area, and makes
/// neighbours face the same way: outwards, or for the wall of a cavity, into it.
void orient(Mesh& mesh);

}  // namespace ot::geometry
