#pragma once

#include "ot/lagrangian/sites.hpp"

namespace ot::lagrangian {

/// A particle for each of about `count` groups of sites of equal `importance`. It has the group's
/// mass, and as its width the side of a cube of the group's volume.
Particles lumps_of(const Sites& sites, const Vector& values, const Vector& importance, int count);

}  // namespace ot::lagrangian
