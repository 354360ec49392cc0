#pragma once

#include <vector>

#include "entropic/convolution.hpp"

namespace ot::entropic {

/// A convolution on the CPU, of many lines. The axis comes first in `in` and last in `out`, so a
/// pass for each axis restores the order.
///
/// Bisection finds the inputs that matter to each block of outputs. Within a block, the terms
/// factor into one exponential for each input, a fixed matrix, and one offset for each output.
/// Offsets are doubles, and only the small remainders are floats.
struct AxisPass : Convolution {
  /// Lines that are worked on together, one in each SIMD lane.
  static constexpr int lanes = 8;

  explicit AxisPass(const Convolution& convolution);

  void apply(const double* in, double* out, Index lines) const;

  int block;         ///< Outputs in a block.
  int padded_block;  ///< Rounded up to a multiple of 8.
  int segment;       ///< The most inputs that one offset can serve.
  /// exp(a·b / variance) for the input b from a segment's middle and the output a from a block's.
  std::vector<float> single_table;
  std::vector<double> full_table;
};

}  // namespace ot::entropic
