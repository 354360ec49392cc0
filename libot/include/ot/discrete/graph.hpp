#pragma once

#include <span>

#include "ot/discrete/exact.hpp"

namespace ot {

/// Exact transport between two measures on the nodes of a directed graph, where moving a unit of
/// mass costs the length of the shortest path. Give a two-way edge as two arcs.
///
/// Choose it for road networks, meshes and other sparse graphs: it never tabulates distances.
/// Lengths must not be negative. They are rounded to about (nodes × the longest) / 2⁶⁰, and
/// `duality_gap` bounds the effect. It runs LEMON's network simplex, which cannot be interrupted.
Transport exact_graph(std::span<const Arc> arcs, const Vector& source_masses,
                      const Vector& target_masses);

}  // namespace ot
