#include "discrete/checks.hpp"

#include <fmt/format.h>

#include <cmath>

#include "ot/core/error.hpp"

namespace ot::discrete {

void check_size(Index count, std::string_view name) {
  if (count <= max_exact_size) return;
  throw InputError(fmt::format("{}: {} points are past the exact solver's limit of {}", name, count,
                               max_exact_size));
}

Vector checked_masses(const Vector& masses, Index count, std::string_view name) {
  check_size(count, name);
  return normalized_masses(masses, count, name);
}

void refuse_cost(double cost, int source, int target) {
  throw InputError(fmt::format("the cost from source {} to target {} is {} ({})", source, target,
                               std::isnan(cost) ? "not a number" : "below the limit of -1e30",
                               cost));
}

void check_arcs(std::span<const Arc> arcs, Index sources, Index targets) {
  for (std::size_t k = 0; k < arcs.size(); ++k) {
    const auto [i, j, cost] = arcs[k];
    if (i < 0 || i >= sources || j < 0 || j >= targets) {
      throw InputError(fmt::format(
          "the arc at index {} leads from {} to {}, but there are {} sources and {} targets", k, i,
          j, sources, targets));
    }
    check_cost(cost, i, j);
  }
}

}  // namespace ot::discrete
