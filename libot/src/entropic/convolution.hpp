#pragma once

#include "entropic/field.hpp"

namespace ot::entropic {

/// Evenly spaced places on a line.
struct Axis {
  int size = 0;
  double origin = 0;
  double step = 1;

  [[nodiscard]] double at(double index) const { return origin + index * step; }
};

/// A Gaussian convolution along one axis, in the log domain:
///   out[i] = bias + log Σⱼ exp(in[j] − (to[i] − from[j])² / (2 variance)).
///
/// An output needs only the terms near its largest. Where those are is monotone in i, whatever the
/// input, so a few outputs bracket them for all those between: mass may move any distance and
/// split.
struct Convolution {
  Axis from;
  Axis to;
  double variance;
  Precision precision;
  double bias = 0;

  /// Terms this far below an output's largest may be dropped.
  [[nodiscard]] double threshold() const { return precision == Precision::single ? 16 : 37; }
};

}  // namespace ot::entropic
