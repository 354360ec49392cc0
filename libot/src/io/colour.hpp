#pragma once

#include <array>
#include <optional>
#include <vector>

#include "io/raster.hpp"

namespace ot::io {

/// Turns a raster's rows into RGBA in sRGB, through look-up tables. Colours outside sRGB are
/// clipped. A profile that is damaged or for other channels is ignored, as in browsers.
class ColourConverter {
 public:
  /// Gives linear light if `linear`, and encoded values otherwise. Replaces the samples of a CMYK
  /// raster, or of one whose profile is more than curves and a matrix, with sRGB ones.
  ColourConverter(Raster& raster, bool linear);

  /// Writes 4 × width values. Safe to call from several threads.
  void convert(int y, float* rgba) const;

 private:
  template <typename Sample>
  void look_up(int y, float* rgba) const;

  const Raster& raster_;
  bool linear_;
  std::array<std::vector<float>, 3> curves_;    // For each sample value; linear before a matrix.
  std::optional<std::array<float, 9>> matrix_;  // To linear sRGB, row-major.
};

}  // namespace ot::io
