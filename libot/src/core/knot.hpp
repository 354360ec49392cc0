#pragma once

// Multilinear interpolation in tables.

#include <algorithm>
#include <array>
#include <cmath>

namespace ot {

/// The two samples around a place on one axis of a table, and their weights.
struct Knot {
  std::array<int, 2> at;
  std::array<double, 2> weight;

  /// `place` counts samples, and stops at the ends.
  static Knot clamped(double place, int count) {
    place = std::clamp(place, 0.0, count - 1.0);
    const int low = std::clamp(static_cast<int>(place), 0, std::max(count - 2, 0));
    return {{low, std::min(low + 1, count - 1)}, {1 - (place - low), place - low}};
  }

  static Knot wrapped(double place, int count) {
    const double low = std::floor(place);
    const int first = (static_cast<int>(low) % count + count) % count;
    return {{first, (first + 1) % count}, {1 - (place - low), place - low}};
  }
};

/// Calls visit(index, weight) for each corner of a cell in a row-major table with these sides.
template <std::size_t Rank, class Visit>
void for_corners(const std::array<Knot, Rank>& knots, const std::array<int, Rank>& sides,
                 const Visit& visit) {
  for (unsigned corner = 0; corner < 1U << Rank; ++corner) {
    std::size_t index = 0;
    double weight = 1;
    for (std::size_t k = 0; k < Rank; ++k) {
      index = index * sides[k] + knots[k].at[corner >> k & 1];
      weight *= knots[k].weight[corner >> k & 1];
    }
    if (weight != 0) visit(index, weight);
  }
}

}  // namespace ot
