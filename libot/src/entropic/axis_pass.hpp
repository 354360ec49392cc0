#pragma once

#include <vector>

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
///   out[line, i] = bias + log Σⱼ exp(in[j, line] − (to[i] − from[j])² / (2 variance)).
/// The axis comes first in `in` and last in `out`, so a pass for each axis restores the order.
///
/// An output needs only the terms near its largest. Where those are is monotone in i, whatever the
/// input, so bisection finds them for each block of outputs: mass may move any distance and split.
/// Within a block, the terms factor into one exponential for each input, a fixed matrix, and one
/// offset for each output. Offsets are doubles, and only the small remainders are floats.
struct AxisPass {
  /// Lines that are worked on together, one in each SIMD lane.
  static constexpr int lanes = 8;

  AxisPass(Axis inputs, Axis outputs, double kernel_variance, Precision arithmetic,
           double added = 0);

  void apply(const double* in, double* out, Index lines) const;

  Axis from;
  Axis to;
  double variance;
  Precision precision;
  double bias;
  double threshold;  ///< Terms this far below an output's largest are dropped.
  int block;         ///< Outputs in a block.
  int padded_block;  ///< Rounded up to a multiple of 8.
  int segment;       ///< The most inputs that one offset can serve.
  /// exp(a·b / variance) for the input b from a segment's middle and the output a from a block's.
  std::vector<float> single_table;
  std::vector<double> full_table;
};

}  // namespace ot::entropic
