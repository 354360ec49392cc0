#pragma once

// The thesis's colour model for grading, in CIELAB: a curve for lightness, and an affine map of
// chrominance for each of shadows, midtones and highlights.

#include "ot/core/clip.hpp"
#include "ot/graphics/lut.hpp"

namespace ot {

/// A picture's colours.
struct Tones {
  struct Band {
    Eigen::Vector2f mean;
    Eigen::Matrix2f covariance;
  };

  /// The weights have a positive sum.
  Tones(const Colours& colours, const Plane& weights);

  Eigen::Array<float, 64, 1> lightness;  ///< L / 100, at evenly spaced ranks.
  std::array<Band, 3> bands;
};

/// The squared Wasserstein distance: of the bands' Gaussians, summed, and of the lightness.
double tones_cost(const Tones& a, const Tones& b);

struct ToneMap {
  struct Band {
    float centre;            ///< The lightness that it is for.
    Eigen::Matrix2f matrix;  ///< Symmetric and positive definite.
    Eigen::Vector2f shift;
  };

  /// By optimal transport, with the curve smoothed. Lightness is stretched at most four times and
  /// chrominance twice, so flat and grey pictures are tinted and their noise stays small.
  ToneMap(const Tones& from, const Tones& to);

  [[nodiscard]] ColourLut lut() const;

  Eigen::Array<float, 33, 1> curve;  ///< From lightness 0 to 1.
  std::array<Band, 3> bands;
};

/// The matrices go along their Wasserstein geodesics, and the rest along straight lines.
ToneMap geodesic(const ToneMap& a, const ToneMap& b, double t);

/// The squared length of the covariant derivative of a path's velocity, at the middle of three maps
/// one step apart. The curve counts as the line closest to it. It is 0 along `geodesic`, but for
/// that line's slope.
double squared_curvature(const ToneMap& before, const ToneMap& now, const ToneMap& after);

}  // namespace ot
