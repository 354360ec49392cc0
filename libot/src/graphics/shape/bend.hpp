#pragma once

#include "ot/graphics/shape_completion.hpp"

namespace ot::shape {

/// `model` in the cells that were not wholly observed, bent smoothly to meet the observation.
Voxels bent_to(const Observation& observation, const Voxels& model);

}  // namespace ot::shape
