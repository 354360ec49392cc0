#include "ot/entropic/sinkhorn.hpp"

#include <fmt/format.h>

#include <atomic>
#include <optional>

#include "discrete/checks.hpp"
#include "entropic/cloud_ladder.hpp"
#include "entropic/dense_ladder.hpp"
#include "entropic/grid_ladder.hpp"
#include "entropic/scalings.hpp"
#include "ot/core/error.hpp"

namespace ot {
namespace {

using namespace entropic;

constexpr double max_dense_pairs = 1e10;
constexpr std::int64_t max_plan_entries = 50'000'000;

bool is_balanced(const SinkhornOptions& options) {
  return std::isinf(options.rho);
}

void check(const SinkhornOptions& options) {
  check_goal(options.tolerance, options.max_iterations);
  if (options.epsilon != 0) check_epsilon(options.epsilon);
  if (!(options.rho > 0))
    throw InputError(fmt::format("rho must be positive, not {}", options.rho));
}

void check_pairs(Index sources, Index targets) {
  if (static_cast<double>(sources) * static_cast<double>(targets) <= max_dense_pairs) return;
  throw InputError(fmt::format("this needs all {} x {} pairs, which is past the limit of 1e10",
                               sources, targets));
}

/// Checked, and scaled to sum to 1 unless the problem is unbalanced.
Field masses_for(const Vector& masses, Index count, std::string_view name,
                 const SinkhornOptions& options) {
  const Vector scaled = normalized_masses(masses, count, name);
  return is_balanced(options) || masses.size() == 0 ? scaled : masses;
}

/// A balanced plan stops changing long before ε is this many times the spread of the costs, and
/// past that, ε would only magnify rounding.
double usable_epsilon(const SinkhornOptions& options, double spread) {
  return is_balanced(options) && spread > 0 ? std::min(options.epsilon, 1e7 * spread)
                                            : options.epsilon;
}

double choose_epsilon(const DenseCosts& costs, const SinkhornOptions& options) {
  const double spread = costs.spread();
  return options.epsilon > 0 ? usable_epsilon(options, spread) : spread > 0 ? spread / 100 : 1;
}

/// Takes each row's least cost off it, and then each column's, among the pairs with mass. A
/// balanced plan stays as it is, and its logarithms keep their digits however small ε is.
struct Reduction {
  Field rows;
  Field columns;

  Reduction(const DenseCosts& costs, const Field& a, const Field& b)
      : rows(costs.sources), columns(costs.targets) {
    const auto least = [](const Field& masses, const Field& values) {
      const double value = (masses > 0).select(values, forbidden_cost).minCoeff();
      return value < forbidden_cost ? value : 0;
    };
    for_rows(costs.sources, costs.targets, [&](Index i, Field& row) {
      costs.row(i, row);
      rows[i] = least(b, row);
    });
    for_rows(costs.targets, costs.sources, [&](Index j, Field& column) {
      costs.column(j, column);
      columns[j] = least(a, column -= rows);
    });
  }

  [[nodiscard]] DenseCosts of(const DenseCosts& costs) const {
    return {costs.sources, costs.targets,
            [&](Index i, Field& row) { costs.row(i, row), row = row - rows[i] - columns; },
            [&](Index j, Field& column) {
              costs.column(j, column), column = column - rows - columns[j];
            },
            costs.tabulated};
  }
};

/// One problem, and the steps from its scalings to a result.
struct Solve {
  const SinkhornOptions& options;
  Field a;
  Field b;
  EntropicTransport result;
  Field target_scaling;   ///< The plan's, with the masses in it.
  Field source_marginal;  ///< The plan's.
  /// The masses are solved for in this unit, their geometric mean, so that no result depends on
  /// theirs.
  double unit = 1;

  Solve(const SinkhornOptions& chosen, Field source_masses, Field target_masses)
      : options(chosen), a(std::move(source_masses)), b(std::move(target_masses)) {
    if (is_balanced(options)) return;
    unit = std::sqrt(a.sum()) * std::sqrt(b.sum());
    a /= unit;
    b /= unit;
  }

  EntropicTransport finish() {
    for (double* total : {&result.cost, &result.objective, &result.divergence, &result.mass})
      *total *= unit;
    for (PlanEntry& entry : result.plan) entry.mass *= unit;
    if (options.epsilon > 0) result.epsilon = options.epsilon;
    return std::move(result);
  }

  [[nodiscard]] PairGoal goal() const {
    return {options.tolerance, options.max_iterations, options.rho};
  }

  bool run(const Ladder& ladder) {
    const double epsilon = result.epsilon = ladder.epsilon(0);
    const Scalings scalings = solve_pair(ladder, 0, a, b, goal(), options.progress);
    result.status = scalings.tally.status;
    result.iterations = scalings.tally.iterations;
    result.marginal_error = scalings.tally.error;
    if (result.status != Status::converged) return false;
    result.objective = scalings.objective;
    result.mass = scalings.mass;
    result.source_potentials = epsilon * scalings.source;
    result.target_potentials = epsilon * scalings.target;
    target_scaling = log_of(b) + scalings.target;
    source_marginal = marginal_for(result.source_potentials.array());
    return true;
  }

  /// Goes through the plan row by row, for its cost, entries and map. `logged` are the costs that
  /// the kernel saw, and `points` the targets, if a map is wanted.
  void walk_plan(const DenseCosts& costs, const DenseCosts& logged, const Matrix* points) {
    Vector row_costs(a.size());
    std::vector<Plan> rows(options.wants_plan ? a.size() : 0);
    std::atomic<std::int64_t> entries = 0;
    if (points != nullptr) result.map.resize(a.size(), points->cols());
    for_rows(a.size(), b.size(), [&](Index i, Field& shares) {
      logged.row(i, shares);
      shares = (target_scaling - shares / result.epsilon).max(log_zero);
      const double largest = shares.maxCoeff();
      shares -= is_log_zero(largest) ? 0 : largest;
      exponentiate(shares.data(), shares.size());
      shares /= std::max(shares.sum(), 1.0);
      Field row(b.size());
      costs.row(i, row);
      row_costs[i] = (shares * row.min(forbidden_cost)).sum();
      if (points != nullptr) result.map.row(i) = shares.matrix().transpose() * *points;
      if (!options.wants_plan || source_marginal[i] == 0) return;
      entries += (shares >= 1e-12).count();
      if (entries > max_plan_entries) {
        throw InputError(fmt::format(
            "the plan has more than {} entries; a smaller epsilon gives fewer", max_plan_entries));
      }
      for (int j = 0; j < shares.size(); ++j) {
        if (shares[j] >= 1e-12)
          rows[i].push_back({static_cast<int>(i), j, shares[j] * source_marginal[i]});
      }
    });
    result.cost = row_costs.dot(source_marginal.matrix());
    for (const Plan& row : rows) result.plan.insert(result.plan.end(), row.begin(), row.end());
  }

  void run_dense(const DenseCosts& costs, double epsilon, const Matrix* points) {
    check_pairs(costs.sources, costs.targets);
    std::optional<Reduction> reduction;
    if (is_balanced(options)) reduction.emplace(costs, a, b);
    const DenseCosts logged = reduction ? reduction->of(costs) : costs;
    if (!run(DenseLadder(logged, epsilon))) return;
    walk_plan(costs, logged, options.wants_map ? points : nullptr);
    if (!reduction) return;
    result.source_potentials += reduction->rows.matrix();
    result.target_potentials += reduction->columns.matrix();
    result.objective += (a * reduction->rows).sum() + (b * reduction->columns).sum();
  }

  /// For the squared cost under any kernel.
  void run_squared(const Ladder& ladder, const Matrix& x, const Matrix& y) {
    if (options.wants_plan) check_pairs(x.rows(), y.rows());
    if (!run(ladder)) return;
    if (!options.wants_plan) return take_moments(ladder, x, y);
    const DenseCosts costs = point_costs(x, y, Cost::sqeuclidean);
    walk_plan(costs, costs, options.wants_map ? &y : nullptr);
  }

  /// For grids that are nearly empty: solves between the cells that have mass, and extends the
  /// potentials and the map to the rest.
  void run_sparse(const Ladder& ladder, const Matrix& x, const Matrix& y) {
    const auto occupied = [](const Field& masses) {
      Eigen::ArrayXi cells((masses > 0).count());
      for (int i = 0, k = 0; i < masses.size(); ++i) {
        if (masses[i] > 0) cells[k++] = i;
      }
      return cells;
    };
    const Eigen::ArrayXi rows = occupied(a);
    const Eigen::ArrayXi columns = occupied(b);
    SinkhornOptions few = options;
    const double epsilon = few.epsilon = ladder.epsilon(0);
    few.wants_map = false;
    result = sinkhorn(Cloud{x(rows, Eigen::indexing::all), a(rows)},
                      Cloud{y(columns, Eigen::indexing::all), b(columns)}, Cost::sqeuclidean, few);
    if (result.status != Status::converged) return;
    for (PlanEntry& entry : result.plan)
      entry = {rows[entry.source], columns[entry.target], entry.mass};

    const std::unique_ptr<Kernel> kernel = ladder.kernel(0, Precision::full);
    const double gain = -epsilon / (1 + epsilon / options.rho);
    const Vector f = result.source_potentials;
    const Vector g = result.target_potentials;
    Field source_scaling = log_of(a);
    target_scaling = log_of(b);
    source_scaling(rows) += f.array() / epsilon;
    target_scaling(columns) += g.array() / epsilon;
    Buffer sums;
    kernel->to_sources(Buffer(target_scaling, ladder.card(0)), sums);
    (result.source_potentials = gain * sums.read())(rows) = f;
    kernel->to_targets(Buffer(source_scaling, ladder.card(0)), sums);
    (result.target_potentials = gain * sums.read())(columns) = g;
    source_marginal = marginal_for(result.source_potentials.array());
    if (options.wants_map) take_moments(ladder, x, y);
  }

  [[nodiscard]] Field marginal_for(const Field& source_potentials) const {
    return is_balanced(options) ? a : exp_of(log_of(a) - source_potentials / options.rho);
  }

  /// Under the squared cost, the cost and the map follow from the moments of the plan's rows.
  void take_moments(const Ladder& ladder, const Matrix& x, const Matrix& y) {
    const std::unique_ptr<Kernel> kernel = ladder.kernel(0, Precision::full);
    const Buffer scaling(target_scaling, ladder.card(0));
    Buffer sums;
    Buffer scratch;
    kernel->to_sources(scaling, sums);
    const auto row_means = [&](Field values) {
      Buffer means;
      average(*kernel, &Kernel::to_sources, scaling, sums,
              Buffer(std::move(values), scaling.card()), scratch, means);
      return std::move(means).read();
    };
    const Eigen::RowVectorXd centre = (y.colwise().minCoeff() + y.colwise().maxCoeff()) / 2;
    Field row_costs = row_means((y.rowwise() - centre).rowwise().squaredNorm());
    if (options.wants_map) result.map.resize(x.rows(), x.cols());
    for (Index k = 0; k < x.cols(); ++k) {
      const Field means = row_means(y.col(k).array() - centre[k]);
      const Field from = x.col(k).array() - centre[k];
      row_costs += from * (from - 2 * means);
      if (options.wants_map) result.map.col(k) = means + centre[k];
    }
    result.cost = (source_marginal * row_costs.max(0)).sum();
  }

  /// `make(side)` gives the ladder from the sources (0) or targets (1) to themselves.
  template <class Make>
  void add_divergence(const Make& make) {
    if (!options.wants_divergence || result.status != Status::converged) return;
    double divergence = result.objective;
    if (!is_balanced(options)) divergence += result.epsilon / 2 * std::pow(a.sum() - b.sum(), 2);
    for (const int side : {0, 1}) {
      const Scalings self =
          solve_self(*make(side), 0, side == 0 ? a : b, goal(), options.progress.part(1, 1));
      result.iterations += self.tally.iterations;
      if (self.tally.status != Status::converged) {
        result = {.status = self.tally.status,
                  .marginal_error = self.tally.error,
                  .iterations = result.iterations};
        return;
      }
      divergence -= self.objective / 2;
    }
    result.divergence = divergence;
  }
};

}  // namespace

EntropicTransport sinkhorn(const Cloud& source, const Cloud& target, Cost cost,
                           const SinkhornOptions& options) {
  check(options);
  Solve solve{options, masses_for(source.masses, source.points.rows(), "source", options),
              masses_for(target.masses, target.points.rows(), "target", options)};
  const Matrix& x = source.points;
  const Matrix& y = target.points;
  check_clouds(x, y, cost);
  const DenseCosts costs = point_costs(x, y, cost);
  const double epsilon = choose_epsilon(costs, options);
  const auto lattice = [&](const Matrix& from, const Matrix& to) {
    return cost == Cost::sqeuclidean ? lattice_ladder(from, to, epsilon, options.tolerance)
                                     : nullptr;
  };
  if (const std::unique_ptr<Ladder> ladder = lattice(x, y)) {
    solve.run_squared(*ladder, x, y);
  } else {
    solve.run_dense(costs, epsilon, &y);
  }
  solve.add_divergence([&](int side) -> std::unique_ptr<Ladder> {
    const Matrix& points = side == 0 ? x : y;
    if (std::unique_ptr<Ladder> ladder = lattice(points, points)) return ladder;
    return std::make_unique<DenseLadder>(point_costs(points, points, cost), epsilon);
  });
  return solve.finish();
}

EntropicTransport sinkhorn(const Grid& source, const Grid& target, Cost cost,
                           const SinkhornOptions& options) {
  check(options);
  auto [from, to] = to_clouds(source, target, cost);
  if (!is_balanced(options)) {
    from.masses = Eigen::Map<const Vector>(source.values.data(), from.masses.size());
    to.masses = Eigen::Map<const Vector>(target.values.data(), to.masses.size());
  }
  if (cost != Cost::sqeuclidean) return sinkhorn(from, to, cost, options);
  if (options.epsilon > 0 && options.epsilon < 0.005) {
    throw InputError(
        fmt::format("on a grid, epsilon must be at least 0.005, not {}", options.epsilon));
  }
  const double spread = from.points.bottomRows(1).cwiseMax(to.points.bottomRows(1)).squaredNorm();
  const double epsilon = options.epsilon > 0 ? usable_epsilon(options, spread) : 2;
  Solve solve{options, from.masses, to.masses};
  Shape both = source.shape;
  for (std::size_t k = 0; k < both.size(); ++k) both[k] = std::max(both[k], target.shape[k]);
  Card* card = options.device.claim({both, epsilon, 20});
  if (card != nullptr) options.device.count_gpu_solve();
  const GridLadder ladder(source.shape, target.shape, epsilon, card);
  // A cell costs more than 10 pairs do.
  if ((solve.a > 0).count() * (solve.b > 0).count() < 10 * (solve.a.size() + solve.b.size())) {
    solve.run_sparse(ladder, from.points, to.points);
    return solve.finish();
  }
  solve.run_squared(ladder, from.points, to.points);
  solve.add_divergence([&](int side) {
    const Shape& shape = side == 0 ? source.shape : target.shape;
    return std::make_unique<GridLadder>(shape, shape, epsilon, card);
  });
  return solve.finish();
}

EntropicTransport sinkhorn_matrix(const MatrixView& costs, const Vector& source_masses,
                                  const Vector& target_masses, const SinkhornOptions& options) {
  check(options);
  if (options.wants_map || options.wants_divergence) {
    throw InputError("a map or a divergence needs points or grids, not a cost matrix");
  }
  Solve solve{options, masses_for(source_masses, costs.rows(), "source", options),
              masses_for(target_masses, costs.cols(), "target", options)};
  for (int i = 0; i < costs.rows(); ++i) {
    for (int j = 0; j < costs.cols(); ++j) discrete::check_cost(costs(i, j), i, j);
  }
  if (is_balanced(options) && costs.maxCoeff() >= forbidden_cost) {
    // The iteration cannot tell a plan that does not exist from one that is slow to find.
    const Status feasible =
        exact_matrix(costs, source_masses, target_masses, {.progress = options.progress.part(0, 0)})
            .status;
    if (feasible != Status::converged) return {.status = feasible};
  }
  const DenseCosts table = matrix_costs(costs);
  solve.run_dense(table, choose_epsilon(table, options), nullptr);
  return solve.finish();
}

}  // namespace ot
