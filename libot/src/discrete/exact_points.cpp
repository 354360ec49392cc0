// Exact transport with a built-in cost between points.

#include <optional>
#include <utility>

#include "core/parallel.hpp"
#include "discrete/checks.hpp"
#include "discrete/point_tree.hpp"
#include "discrete/problem.hpp"

namespace ot {
namespace {

using discrete::Sites;

std::span<const double> row(const Matrix& points, int index) {
  return {&points(index, 0), static_cast<std::size_t>(points.cols())};
}

/// The centre of a cluster of directions lies inside the sphere, at worst on its centre.
Matrix unit_rows(Matrix points) {
  for (auto point : points.rowwise()) {
    if (point.isZero(0)) point[0] = 1;
    point.stableNormalize();
  }
  return points;
}

class PointPricer final : public discrete::Pricer {
 public:
  PointPricer(const Sites& queries, const Sites& others, Cost cost)
      : cost_(cost),
        unit_queries_(is_spherical(cost) ? unit_rows(queries.points) : Matrix()),
        unit_others_(is_spherical(cost) ? unit_rows(others.points) : Matrix()),
        queries_(is_spherical(cost) ? unit_queries_ : queries.points),
        others_(is_spherical(cost) ? unit_others_ : others.points) {}

  [[nodiscard]] double cost(int query, int other) const override {
    return evaluate(cost_, row(queries_, query), row(others_, other));
  }

  void price(std::span<const double> other_duals, discrete::Shortlists& lists,
             const Progress& progress) override {
    if (!tree_) tree_.emplace(others_, cost_);
    tree_->set_duals(other_duals);
    parallel_for(lists.nodes(), 32, [&](int i) {
      if (!progress.cancelled()) tree_->search(&queries_(i, 0), i, lists);
    });
  }

  [[nodiscard]] bool may_forbid() const override { return false; }

 private:
  Cost cost_;
  Matrix unit_queries_;
  Matrix unit_others_;
  const Matrix& queries_;
  const Matrix& others_;
  std::optional<discrete::PointTree> tree_;
};

}  // namespace

Transport exact(const Cloud& source, const Cloud& target, Cost cost, const ExactOptions& options) {
  const Vector a = discrete::checked_masses(source.masses, source.points.rows(), "source");
  const Vector b = discrete::checked_masses(target.masses, target.points.rows(), "target");
  check_clouds(source.points, target.points, cost);
  const Matrix x = is_spherical(cost) ? unit_rows(source.points) : source.points;
  const Matrix y = is_spherical(cost) ? unit_rows(target.points) : target.points;

  // Moving a cloud leaves the squared cost's plan as it is. Clouds that are farther apart than they
  // are wide are moved together, or the digits that decide the plan would be lost.
  Eigen::RowVectorXd shift = a.transpose() * x - b.transpose() * y;
  const double extent = (y.colwise().maxCoeff() - y.colwise().minCoeff()).norm();
  if (cost != Cost::sqeuclidean || shift.norm() <= extent) shift.setZero();
  const Sites sources = make_sites(discrete::Side::source, x, a);
  const Sites targets = make_sites(discrete::Side::target, y.rowwise() + shift, b);

  Transport result = solve_problem(
      sources, targets, discrete::Points::coordinates,
      [cost](const Sites& queries, const Sites& others) {
        return std::make_unique<PointPricer>(queries, others, cost);
      },
      options);
  if (result.status == Status::converged && !shift.isZero(0)) {
    const Eigen::RowVectorXd origin = x.row(0);
    result.source_potentials += 2 * (x.rowwise() - origin) * shift.transpose();
    result.target_potentials -= 2 * (targets.points.rowwise() - origin) * shift.transpose();
    result.target_potentials.array() += shift.squaredNorm();
  }
  discrete::measure(result, a, b,
                    [&](int i, int j) { return evaluate(cost, row(x, i), row(y, j)); });
  return result;
}

}  // namespace ot
