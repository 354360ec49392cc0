#pragma once

#include "entropic/card.hpp"

namespace ot::gpu {

/// Statements that one run of pointwise.comp carries out.
struct Batch {
  /// Every card has eight bindings, and the last is for the totals.
  static constexpr std::size_t max_arrays = 7;
  static constexpr std::size_t max_constants = 32;

  std::string code;  ///< It names the arrays and constants by number, so it suits any others too.
  std::vector<const entropic::CardArray*> arrays;
  std::vector<double> constants;
  bool gathers = false;
};

/// As few as keep the statements in order.
std::vector<Batch> make_batches(std::span<const entropic::Formula> statements);

}  // namespace ot::gpu
