#include <cmath>

#include "graphics/comparison/base.hpp"
#include "ot/core/error.hpp"
#include "ot/sliced/sliced.hpp"

namespace ot {
namespace comparison {

Problem::Problem(const std::vector<Grid>& given, InterpolatorOptions chosen)
    : grids(given), options(std::move(chosen)) {
  if (grids.size() < 2) throw InputError("interpolation needs two distributions or more");
  if (options.points < 1 || !(options.effort >= 0 && options.effort <= 2))
    throw InputError("the points must be positive, and the effort from 0 to 2");
  for (const Grid& grid : grids) {
    masses.push_back(normalized_masses(grid, "distribution"));
    if (grid.shape != grids[0].shape || grid.shape.size() > 2)
      throw InputError("the distributions must have one shape, of one or two dimensions");
  }
  columns = static_cast<Index>(grids[0].shape.back());
  rows = masses[0].size() / columns;
  for (Grid& grid : grids)
    grid.shape = {static_cast<std::size_t>(rows), static_cast<std::size_t>(columns)};
}

Vector Problem::splat(const Matrix& points, const Vector& masses_of_points, double radius) const {
  Matrix sum = Matrix::Zero(rows, columns);
  std::array<Eigen::Matrix<double, Eigen::Dynamic, 1, 0, 16, 1>, 2> tents;
  std::array<Index, 2> firsts{};
  radius = std::clamp(radius, 1.0, 7.0);
  for (Index i = 0; i < points.rows(); ++i) {
    for (const int axis : {0, 1}) {
      const double last = static_cast<double>(axis == 0 ? rows : columns) - 1;
      const double middle = std::clamp(points(i, axis), 0.0, last);
      const double low = std::max(std::ceil(middle - radius), 0.0);
      firsts[axis] = static_cast<Index>(low);
      tents[axis].resize(static_cast<Index>(std::min(middle + radius, last) - low) + 1);
      for (Index k = 0; k < tents[axis].size(); ++k)
        tents[axis][k] = radius - std::abs(low + k - middle);
      tents[axis] /= tents[axis].sum();
    }
    sum.block(firsts[0], firsts[1], tents[0].size(), tents[1].size()) +=
        (masses_of_points.size() > 0 ? masses_of_points[i] : 1) *
        tents[0].lazyProduct(tents[1].transpose());
  }
  return sum.reshaped<Eigen::RowMajor>().cwiseMax(0) / sum.sum();
}

Vector Base::at(const Vector& weights) {
  const Vector shares = normalized_masses(weights, problem.count(), "weights");
  Vector found = status == Status::converged ? solve(shares) : Vector();
  if (found.size() > 0) return found / found.sum();
  found.setZero(problem.masses[0].size());
  for (Index k = 0; k < shares.size(); ++k) found += shares[k] * problem.masses[k];
  return found;
}

double scaled_sliced_cost(const Problem& problem) {
  return 2 * sliced_cost(to_cloud(problem.grids[0]), to_cloud(problem.grids[1]), {.directions = 32})
                 .cost;
}

}  // namespace comparison

std::unique_ptr<Interpolator> make_interpolator(Technique technique, const std::vector<Grid>& grids,
                                                const InterpolatorOptions& options) {
  comparison::Problem problem(grids, options);
  if (grids.size() > 2 && !takes_many(technique))
    throw InputError("this method takes two distributions");
  if (technique == Technique::linear) return std::make_unique<comparison::Base>(std::move(problem));
  const bool moves_points = technique == Technique::exact || technique == Technique::sliced ||
                            technique == Technique::semidiscrete;
  return (moves_points ? comparison::point_method : comparison::grid_method)(technique,
                                                                             std::move(problem));
}

}  // namespace ot
