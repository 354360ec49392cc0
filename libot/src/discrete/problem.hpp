#pragma once

#include <algorithm>
#include <functional>

#include "discrete/simplex.hpp"

namespace ot::discrete {

/// What the `sources` and `targets` of `solve_problem` hold in their points.
enum class Points {
  hints,        ///< Anything that tends to be near where costs are similar, or nothing.
  coordinates,  ///< All that the cost depends on. On a line it is convex in their difference.
};

/// Fills in a result's plan, potentials, status and iterations. Sites may have no mass.
Transport solve_problem(const Sites& sources, const Sites& targets, Points points,
                        const MakePricer& make_pricer, const ExactOptions& options);

/// Whether a plan entry is only the residue of rounding the masses at its two ends.
constexpr bool is_dust(Flow flow, Flow dust, Flow source_mass, Flow target_mass) {
  return flow <= dust && flow < std::min(source_mass, target_mass) / 1'000'000;
}

/// Sorts the plan of a converged result and measures its cost, duality gap and marginal error.
void measure(Transport& result, const Vector& source_masses, const Vector& target_masses,
             const std::function<double(int source, int target)>& cost);

}  // namespace ot::discrete
