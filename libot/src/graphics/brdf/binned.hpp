#pragma once

#include "ot/graphics/material_inference.hpp"

namespace ot::brdf {

/// The spokes after which a material repeats.
inline int period_of(const DirectionBins& bins, Symmetry symmetry) {
  return symmetry == Symmetry::isotropic   ? 1
         : symmetry == Symmetry::half_turn ? bins.spokes / 2
                                           : bins.spokes;
}

/// Sets the row of an incident bin, and turned, those of the bins that are like it.
inline void set_alike(Matrix& light, const DirectionBins& bins, int in, int period,
                      const Vector& row) {
  for (int steps = 0; steps < bins.spokes; steps += period) {
    for (int out = 0; out < bins.count(); ++out)
      light(bins.turned(in, steps), bins.turned(out, steps)) = row[out];
  }
}

}  // namespace ot::brdf
