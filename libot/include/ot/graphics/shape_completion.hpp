#pragma once

// Fills the missing region of a damaged shape from a density that was fitted to it.

#include "ot/graphics/shape_family.hpp"

namespace ot {

/// The cells of a result, in the damaged shape's coordinates: those of `density` where `pose` puts
/// them, or at full detail the shape's own if it has any, with more where those do not reach.
Lattice completion_lattice(const Shape& damaged, const Density& density, const Pose& pose,
                           Detail detail);

/// What is known of a shape, on the cells of a result.
struct Observation {
  Voxels solid;     ///< What is left of the shape.
  Voxels coverage;  ///< The share of each cell that was observed.
};

/// The solid of a density, on the observation's cells. Its surface is the level that gives it the
/// observation's volume in the observed region.
Voxels solid_of(const Density& density, const Pose& pose, const Observation& observation);

/// The observation where there is one, and elsewhere `model`, bent a little to meet it and without
/// the crumbs that it scatters.
Voxels complete(const Observation& observation, const Voxels& model);

/// Intersection over union of two solids, in the cells that were not observed. 1 if both are empty.
double missing_overlap(const Voxels& a, const Voxels& b, const Voxels& coverage);

}  // namespace ot
