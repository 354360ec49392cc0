#pragma once

// Lagrangian displacement interpolation of sampled functions (Bonneel et al. 2011). Each function
// becomes Gaussian particles, exact transport pairs them, and they move along geodesics.
//
// Choose it for signed functions, scattered samples, the sphere or more than three dimensions, or
// when t changes often: only `interpolate` is slow.

#include "ot/core/progress.hpp"
#include "ot/core/status.hpp"
#include "ot/lagrangian/particles.hpp"

namespace ot {

struct SampledFunction {
  Sites sites;
  Vector values;
  Vector importance;  ///< Optional, as for `fit_particles`.
};

struct InterpolationOptions {
  /// From 1 to 6. With 2, the means are blended linearly and only the rest moves, so an offset does
  /// not hide features. Each further band splits off finer detail, which moves on its own.
  int bands = 1;
  ParticleOptions particles;
  /// Half way, the variance of a particle that moves grows by this share. That hides the grain of a
  /// discrete plan.
  double smoothing = 1.2;
  Progress progress;
};

/// The positive or the negative part of one band, under way.
struct Flow {
  Matrix from;  ///< A row for each pair of particles.
  Matrix to;
  Vector from_widths;
  Vector to_widths;
  Vector shares;  ///< They sum to 1.
  double from_mass = 0;
  double to_mass = 0;
  double sign = 1;
  double cost = 0;  ///< The mean squared distance.
};

struct [[nodiscard]] Interpolation {
  Status status = Status::converged;
  Space space = Space::euclidean;
  double smoothing = 0;
  double from_mean = 0;  ///< 0 with one band.
  double to_mean = 0;
  std::vector<Flow> flows;

  /// Beyond [0, 1] the particles go on along their paths, and keep at least a quarter of the lesser
  /// mass.
  [[nodiscard]] Particles particles(double t) const;
  /// The function at any sites of the same space. Several threads may call it at once.
  [[nodiscard]] Vector evaluate(double t, const Sites& sites) const;
};

/// The two may be sampled at different sites of one space. A part that only one of them has fades
/// where it is. Throws InputError on bad input.
Interpolation interpolate(const SampledFunction& from, const SampledFunction& to,
                          const InterpolationOptions& options = {});

}  // namespace ot
