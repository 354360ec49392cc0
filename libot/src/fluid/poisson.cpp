// Cosine transforms in space leave a tridiagonal system in time for each frequency.

#include "fluid/poisson.hpp"

#include <numbers>

#include "core/parallel.hpp"

namespace ot::fluid {

SpaceTimePoisson::SpaceTimePoisson(Index rows, Index columns, const Eigen::Array2f& spacing,
                                   int steps)
    : cosines_(rows, columns) {
  const auto along = [](Index count, double step) -> Eigen::ArrayXd {
    const double last = static_cast<double>(count) - 1;
    return (Eigen::ArrayXd::LinSpaced(count, 0, last) * (std::numbers::pi / 2 / (last + 1)))
               .sin()
               .square() /
           (step * step);
  };
  // A quarter of L's eigenvalues.
  const Eigen::ArrayXXd quarter = along(rows, spacing[0]).replicate(1, columns).rowwise() +
                                  along(columns, spacing[1]).transpose();
  const double rate = 1.0 * steps * steps;
  const Eigen::ArrayXXd coupling = quarter - rate;
  couplings_ = coupling.cast<float>();
  Eigen::ArrayXXd inverse = Eigen::ArrayXXd::Zero(rows, columns);
  for (int k = 0; k <= steps; ++k) {
    inverse =
        ((k == 0 || k == steps ? 1 : 2) * (quarter + rate) - coupling.square() * inverse).inverse();
    if (k == steps) inverse(0, 0) = 0;
    pivots_.emplace_back(inverse.cast<float>());
  }
}

void SpaceTimePoisson::solve(std::vector<Plane>& planes) const {
  const int count = static_cast<int>(planes.size());
  const int grain = static_cast<int>(1 + 8192 / couplings_.size());
  parallel_for(count, grain, [&](int k) { cosines_.forward(planes[k]); });
  parallel_for(static_cast<int>(couplings_.rows()), static_cast<int>(1 + 256 / couplings_.cols()),
               [&](int row) {
                 const auto coupling = couplings_.row(row);
                 for (int k = 1; k < count; ++k)
                   planes[k].row(row) -=
                       coupling * pivots_[k - 1].row(row) * planes[k - 1].row(row);
                 planes.back().row(row) *= pivots_.back().row(row);
                 for (int k = count - 2; k >= 0; --k)
                   planes[k].row(row) = (planes[k].row(row) - coupling * planes[k + 1].row(row)) *
                                        pivots_[k].row(row);
               });
  parallel_for(count, grain, [&](int k) { cosines_.backward(planes[k]); });
}

}  // namespace ot::fluid
