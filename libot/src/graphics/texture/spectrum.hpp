#pragma once

#include "radon/fft.hpp"

namespace ot::texture {

/// Of a row or a column of a transform, from −size / 2 up.
inline Index frequency_of(Index index, Index size) {
  return 2 * index >= size ? index - size : index;
}

/// The transform of a plane less its mean, and less the smooth part that keeps it from tiling
/// (Moisan 2011). Along an axis on which it tiles already, it is left as it is.
radon::Spectra periodic_spectrum(const Plane& plane);

/// The same under a Hann window, along the axes on which the plane does not tile. A wave that does
/// not fit the plane then has no long tails, which would outweigh its peak.
radon::Spectra tapered_spectrum(const Plane& plane);

/// From a transform's half of the amplitudes to all, with frequency 0 in the middle.
Plane centred(const Plane& half, Index columns);

/// Centred amplitudes for a plane of another size, with the same power at the same cycles a pixel.
Plane rescaled(const Plane& amplitudes, Index rows, Index columns);

/// Those of white noise, of modulus 1.
radon::Spectra random_phases(Index rows, Index columns, std::uint32_t seed);

}  // namespace ot::texture
