#pragma once

#include <random>

#include "ot/discrete/exact.hpp"

namespace ot::test {

using Random = std::mt19937_64;

/// Entries uniform in [0, 1).
Matrix uniform(Random& random, Index rows, Index columns);

Matrix cost_matrix(const Cloud& source, const Cloud& target, Cost cost);

/// Checks from first principles that `result` is optimal: its plan has the right marginals, its
/// potentials are feasible on all pairs, and the two objectives agree to 1e-11 × `scale`, which
/// by default is the largest allowed cost.
void certify(const Transport& result, const Matrix& costs, const Vector& source_masses,
             const Vector& target_masses, double scale = 0);

/// The optimal cost by LEMON, from whole-number masses and costs rounded to 2⁻⁴⁰; NaN if there is
/// no plan.
double oracle_cost(const Matrix& costs, const Vector& source_masses, const Vector& target_masses);

}  // namespace ot::test
