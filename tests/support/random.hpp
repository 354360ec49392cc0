#pragma once

#include <random>

#include "ot/core/cost.hpp"
#include "ot/core/measure.hpp"

namespace ot::test {

using Random = std::mt19937_64;

/// Entries uniform in [0, 1).
inline Matrix uniform(Random& random, Index rows, Index columns) {
  return Matrix::NullaryExpr(rows, columns,
                             [&] { return static_cast<double>(random() >> 11) * 0x1p-53; });
}

/// From 1 to `most`.
inline int up_to(Random& random, int most) {
  return 1 + static_cast<int>(random() % most);
}

inline Matrix cost_matrix(const Cloud& source, const Cloud& target, Cost cost) {
  const auto dimension = static_cast<std::size_t>(source.points.cols());
  return Matrix::NullaryExpr(source.points.rows(), target.points.rows(), [&](Index i, Index j) {
    return evaluate(cost, {&source.points(i, 0), dimension}, {&target.points(j, 0), dimension});
  });
}

}  // namespace ot::test
