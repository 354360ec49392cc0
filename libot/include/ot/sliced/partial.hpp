#pragma once

#include <vector>

#include "ot/core/matrix.hpp"

namespace ot {

struct PartialAssignment {
  double cost = 0;           ///< The mean squared distance.
  std::vector<int> targets;  ///< One for each source, and none twice.
};

/// Gives each source on a line a target of its own, at the least squared distance. It is exact, and
/// takes O(n log n) time on any input. Throws InputError if there are more sources than targets, or
/// a number is not finite.
PartialAssignment partial_assignment(const Vector& sources, const Vector& targets);

}  // namespace ot
