#pragma once

// Colour look-up tables, on sRGB-encoded values.

#include <array>
#include <span>
#include <string>
#include <vector>

#include "ot/core/image.hpp"

namespace ot {

using Rgb = std::array<float, 3>;

/// A map of the colour cube to itself, sampled on a lattice. The default is the identity.
struct ColourLut {
  static constexpr int size = 33;

  ColourLut();

  /// By tetrahedral interpolation, as colour graders and ffmpeg's lut3d use by default.
  [[nodiscard]] Rgb operator()(const Rgb& colour) const;
  /// The map that goes only `strength` of the way.
  [[nodiscard]] ColourLut weakened(double strength) const;

  std::vector<Rgb> nodes;  ///< Red varies fastest, then green.
};

/// Where one colour should go, and how much of the picture has it.
struct ColourMove {
  Rgb from;
  Rgb to;
  float weight;
};

/// A smooth map close to the moves, defined for all colours. Around each colour it is the affine
/// map that best fits the moves nearby; differences as slight as noise are carried along rather
/// than stretched, and no range of tones is stretched much more than the whole. `smoothness` scales
/// "nearby" and "slight".
ColourLut fit_lut(std::span<const ColourMove> moves, double smoothness = 1);

/// Regrades in place, in float. Alpha stays, and so does any part of a value beyond [0, 1]. Where
/// the map stretches the picture's levels apart, they are dithered so that no bands show.
void apply_lut(const ColourLut& lut, Image& image);

/// The text of a .cube file.
std::string to_cube(const ColourLut& lut);

}  // namespace ot
