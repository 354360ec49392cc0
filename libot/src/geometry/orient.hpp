#pragma once

#include "ot/core/mesh.hpp"

namespace ot::geometry {

/// Joins vertices that coincide, drops triangles that are repeated or have no area, and makes
/// neighbours face the same way: outwards, or for the wall of a cavity, into it. Throws InputError
/// if an index or a coordinate is not valid.
void orient(Mesh& mesh);

/// The edges that no other triangle takes back.
std::vector<std::array<Point, 2>> rim_of(const Mesh& mesh);

}  // namespace ot::geometry
