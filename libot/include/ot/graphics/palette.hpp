#pragma once

// Regrading a photo to the palettes of others, by optimal transport in the sRGB cube.

#include "ot/core/progress.hpp"
#include "ot/core/status.hpp"
#include "ot/entropic/device.hpp"
#include "ot/graphics/lut.hpp"

namespace ot {

struct Swatch {
  Rgb colour;
  float weight;
};

/// Colours in [0, 1] with positive weights in any unit.
using Palette = std::vector<Swatch>;

/// Up to half a million of the pixels, weighted by alpha. Throws InputError if all are transparent.
Palette palette_of(const Image& image);

/// `count` colours of equal weight, drawn evenly from the palette.
Palette thin(const Palette& palette, int count);

/// The palettes side by side, each with its share of the weight: the plain linear blend.
Palette mix(std::span<const Palette> palettes, std::span<const double> weights);

struct PaletteOptions {
  int bins = 128;               ///< A side of the colour histograms, from 16 to 192.
  double blur = 4.0 / 127;      ///< σ of the transport's kernel, as a share of a channel's range.
  double smoothness = 1;        ///< As for `fit_lut`.
  std::vector<double> weights;  ///< Of the references. Empty asks for the best.
  Progress progress;
  Device device;  ///< For `project_palette`.
};

struct [[nodiscard]] Regrade {
  Status status = Status::converged;
  std::vector<double> weights;  ///< Of the references. They sum to 1.
  Palette target;               ///< What the photo's palette was moved to.
  ColourLut lut;
};

/// Throws the InputError that `project_palette` would, for use before any picture is read.
void check_palette_options(const PaletteOptions& options, std::size_t references);

/// Finds the barycenter of the references that is closest to the photo's palette in L2, and the map
/// onto it. A photo that is its own reference stays as it is. Throws InputError on bad options.
Regrade project_palette(const Palette& photo, std::span<const Palette> references,
                        const PaletteOptions& options = {});

/// The map by exact transport between `clusters` colours of each palette. Of the options it uses
/// `smoothness` and `progress`.
Regrade match_palette(const Palette& photo, const Palette& reference,
                      const PaletteOptions& options = {}, int clusters = 16'000);

/// The map by sliced transport along this many directions. With a `share` below 1 it is partial:
/// the photo takes only that share of the reference's colours, those that suit it.
Regrade slice_palette(const Palette& photo, const Palette& reference,
                      const PaletteOptions& options = {}, int directions = 100, double share = 1);

/// The affine map between the palettes' Gaussians, which matches their means and covariances.
Regrade match_moments(const Palette& photo, const Palette& reference);

/// The sliced barycenter of some palettes, of equal weight: a look that they can all share. It is
/// empty if it is cancelled.
Palette common_palette(std::span<const Palette> palettes, const Progress& progress = {});

}  // namespace ot
