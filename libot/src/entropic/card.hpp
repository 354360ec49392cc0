#pragma once

// All that the engine knows of a graphics card.

#include <array>
#include <cmath>
#include <memory>
#include <span>
#include <string>

#include "entropic/convolution.hpp"

namespace ot::entropic {

/// Doubles in a card's memory.
class CardArray {
 public:
  virtual ~CardArray() = default;
};

/// What a pointwise step gathers from all its cells.
struct Totals {
  std::array<double, 3> sums{};
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  Totals operator+(const Totals& other) const {
    return {{sums[0] + other.sums[0], sums[1] + other.sums[1], sums[2] + other.sums[2]},
            std::min(low, other.low),
            std::max(high, other.high)};
  }
};

/// A formula for one cell, in C's notation. Each $ stands for that cell of the next array, and each
/// # for the next constant. It may call abs, min, max, exponential and logarithm, and as a
/// statement `gather(slot, x)` and `bound(x)`, which feed the totals.
struct Formula {
  std::string text;
  std::vector<const CardArray*> arrays;
  std::vector<double> constants;
};

/// Any thread may call it. Work runs in the order of the calls, which wait only when they return a
/// result. A failure throws std::runtime_error.
class Card {
 public:
  virtual ~Card() = default;

  virtual std::unique_ptr<CardArray> allocate(Index size) = 0;
  virtual void write(CardArray& array, Field values) = 0;
  virtual Field read(const CardArray& array) = 0;

  /// Carries out the statements, in order, on each of `size` cells.
  virtual Totals run(std::span<const Formula> statements, Index size) = 0;

  /// Along the middle axis of an array of shape (before, from.size, after).
  virtual void convolve(const Convolution& convolution, Index before, Index after,
                        const CardArray& in, CardArray& out) = 0;
};

/// Smaller levels of a ladder are solved sooner than a card can be told to.
inline constexpr Index least_card_cells = 1 << 14;

}  // namespace ot::entropic
