#pragma once

#include "ot/lagrangian/sites.hpp"

namespace ot {

struct ParticleOptions {
  /// With more samples than this, the particles go where the function is important.
  int max_particles = 8000;
  /// A width is 0.7 to 0.85 of the distance to the neighbour of this rank, within bounds set by the
  /// volume that the particle stands for. The default, 0, is twice the dimension.
  int neighbour = 0;
  /// The least squares stop when a sweep lowers the squared error by less than this share.
  double tolerance = 0.01;
};

/// Particles of no negative mass whose sum is closest, in least squares, to `values` at the sites.
/// Negative values count as 0. `importance` has a number for each site, by default its mass to the
/// power ⅔. Throws InputError on a wrong size or a value that is not finite.
Particles fit_particles(const Sites& sites, const Vector& values, const Vector& importance = {},
                        const ParticleOptions& options = {});

}  // namespace ot
