#pragma once

#include <variant>

#include "ot/geometry/voxelize.hpp"
#include "viewer/file_cache.hpp"

namespace ot::demo {

using Figure = std::variant<MeshSolid, Image>;

enum class Sample { torus, animals, knot, three, flat };

/// Procedural shapes stand in for real models that the set-up could not get.
std::vector<viewer::Source<Figure>> sample_sources(Sample sample);

/// A ball or a disc: what a single shape is morphed to.
Figure round_figure(int dimension);

}  // namespace ot::demo
