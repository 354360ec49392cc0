#pragma once

// Transport on a line, between histograms. Bin i spreads its mass evenly from i − ½ to i + ½, so
// results have no combs, and empty bins are crossed in a jump. Bad input throws InputError.

#include <span>
#include <vector>

#include "ot/core/matrix.hpp"

namespace ot {

struct LineTransport {
  double cost = 0;  ///< The mean squared distance, in bins.
  /// For each source bin, the mean place that its mass goes to. An empty bin has its quantile's.
  Vector map;
};

/// Masses are scaled to sum to 1. The two may differ in length.
LineTransport transport_on_line(const Vector& source, const Vector& target);

/// Of histograms of one length. Weights are scaled to sum to 1, and empty means equal.
Vector barycenter_on_line(const std::vector<Vector>& histograms, const Vector& weights = {});

/// The same with no checks, for many calls. Each of `sums` points to the running sums of a
/// histogram, which rise to exactly 1 in `masses.size()` bins. The weights are positive and sum
/// to 1.
template <class T>
void average_quantiles(std::span<const T* const> sums, std::span<const double> weights,
                       std::span<T> masses);

}  // namespace ot
