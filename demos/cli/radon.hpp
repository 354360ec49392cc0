#pragma once

#include "ot/entropic/barycenter.hpp"

namespace ot::cli {

/// Whether the build has FFTW.
inline constexpr bool has_radon = OT_HAS_RADON != 0;

/// In the terms of `barycenter`. The tolerance and the limit are the inverse transform's.
Barycenter radon_barycenter(const Support& support, const std::vector<Vector>& histograms,
                            const Vector& weights, const BarycenterOptions& options);

}  // namespace ot::cli
