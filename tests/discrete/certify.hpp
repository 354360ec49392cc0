#pragma once

#include "ot/discrete/exact.hpp"
#include "support/random.hpp"

namespace ot::test {

/// Checks from first principles that `result` is optimal: its plan has the right marginals, its
/// potentials are feasible on all pairs, and the two objectives agree to 1e-11 × `scale`, which
/// by default is the largest allowed cost.
void certify(const Transport& result, const Matrix& costs, const Vector& source_masses,
             const Vector& target_masses, double scale = 0);

/// The optimal cost by LEMON, from whole-number masses and costs rounded to 2⁻⁴⁰; NaN if there is
/// no plan.
double oracle_cost(const Matrix& costs, const Vector& source_masses, const Vector& target_masses);

}  // namespace ot::test
