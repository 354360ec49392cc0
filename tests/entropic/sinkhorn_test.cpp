#include "ot/entropic/sinkhorn.hpp"

#include <array>

#include "entropic/back_end.hpp"
#include "ot/discrete/exact.hpp"
#include "support/errors.hpp"
#include "support/random.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

namespace {

constexpr double inf = std::numeric_limits<double>::infinity();

/// Rebuilds the plan from the potentials, and checks it against the conditions of optimality and
/// everything that the result says of it.
void certify(const EntropicTransport& result, const Matrix& costs, const Vector& a, const Vector& b,
             double rho, const Matrix& targets) {
  REQUIRE(to_string(result.status) == "converged");
  const Vector& f = result.source_potentials;
  const Vector& g = result.target_potentials;
  const Matrix exponents = (((-costs).colwise() + f).rowwise() + g.transpose()) / result.epsilon;
  const Matrix product = a * b.transpose() / std::sqrt(a.sum() * b.sum());
  const Matrix plan = (product.array() > 0).select(product.array() * exponents.array().exp(), 0);
  const Vector rows = plan.rowwise().sum();
  const Vector columns = plan.colwise().sum();
  const auto wanted = [&](const Vector& masses, const Vector& potential) -> Vector {
    return (masses.array() > 0).select(masses.array() * (-potential.array() / rho).exp(), 0);
  };
  CHECK((rows - wanted(a, f)).lpNorm<1>() < 1e-8 * plan.sum());
  CHECK((columns - wanted(b, g)).lpNorm<1>() < 1.01e-6 * plan.sum());
  CHECK(result.mass == Approx(plan.sum()).epsilon(1e-8));
  const double scale = costs.maxCoeff() * plan.sum() + result.epsilon;
  CHECK(std::abs(result.cost - plan.cwiseProduct(costs).sum()) < 1e-8 * scale);

  const auto entropy = [](const auto& p, const auto& q) {
    return ((p.array() > 0).select(p.array() * (p.array() / q.array()).log(), 0) - p.array() +
            q.array())
        .sum();
  };
  const double slack = rho < inf ? rho * (entropy(rows, a) + entropy(columns, b)) : 0;
  CHECK(std::abs(result.objective - result.cost - result.epsilon * entropy(plan, product) - slack) <
        3e-6 * scale);
  if (result.map.size() > 0)
    CHECK((rows.asDiagonal() * result.map - plan * targets).norm() < 1e-7 * scale);
  Matrix listed = Matrix::Zero(plan.rows(), plan.cols());
  for (const auto [i, j, mass] : result.plan) listed(i, j) = mass;
  if (!result.plan.empty()) CHECK((listed - plan).lpNorm<1>() < 1e-8 * plan.sum());
}

Vector some_masses(Random& random, Index count, double rho) {
  Vector masses = (uniform(random, count, 1).array() - 0.3).max(0);
  masses[0] += 0.1;
  return masses / masses.sum() * (rho < inf ? 0.5 + 2 * uniform(random, 1, 1)(0) : 1);
}

}  // namespace

TEST_CASE("random clouds and matrices meet the conditions of optimality") {
  for (int seed = 0; seed < 90; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const double rho = std::array{inf, inf, 0.1, 30.0}[seed % 4];
    const int dimension = up_to(random, 4);
    const int most = seed % 10 == 0 ? 900 : 60;
    Cloud x{uniform(random, up_to(random, most), dimension)};
    Cloud y{uniform(random, up_to(random, most), dimension)};
    x.masses = some_masses(random, x.points.rows(), rho);
    y.masses = some_masses(random, y.points.rows(), rho);
    const Cost cost = std::array{Cost::sqeuclidean, Cost::euclidean, Cost::sqeuclidean,
                                 Cost::cityblock, Cost::geodesic}[seed % 5];
    SinkhornOptions options{
        .epsilon = std::array{0.3, 0.02, 0.003}[seed % 3], .rho = rho, .wants_plan = seed % 7 == 0};
    const Matrix costs = cost_matrix(x, y, cost);
    certify(sinkhorn_matrix(costs, x.masses, y.masses, options), costs, x.masses, y.masses, rho,
            {});
    options.wants_map = true;
    certify(sinkhorn(x, y, cost, options), costs, x.masses, y.masses, rho, y.points);
  }
}

TEST_CASE("random grids of any shapes meet the conditions of optimality") {
  for (int seed = 0; seed < 48; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const double rho = seed % 3 == 0 ? 50 : inf;
    const int rank = up_to(random, 3);
    std::array<Grid, 2> grids;
    std::array<Vector, 2> masses;
    for (int side = 0; side < 2; ++side) {
      for (int k = 0; k < rank; ++k)
        grids[side].shape.push_back(up_to(random, std::array{150, 26, 9}[rank - 1]));
      masses[side] = some_masses(random, checked_cells(grids[side].shape, "grid"), rho);
      if (seed % 5 < 2)
        masses[side].tail(masses[side].size() - 1) =
            (uniform(random, masses[side].size() - 1, 1).array() < 0.03)
                .select(masses[side].tail(masses[side].size() - 1), 0);
      if (rho == inf) masses[side] /= masses[side].sum();
      grids[side].values.assign(masses[side].begin(), masses[side].end());
    }
    const SinkhornOptions options{.epsilon = std::array{0.5, 2.0, 8.0, 200.0}[seed % 4],
                                  .rho = rho,
                                  .wants_map = true,
                                  .wants_plan = seed % 5 == 0,
                                  .device = device()};
    const Cloud y = to_cloud(grids[1]);
    certify(sinkhorn(grids[0], grids[1], Cost::sqeuclidean, options),
            cost_matrix(to_cloud(grids[0]), y, Cost::sqeuclidean), masses[0], masses[1], rho,
            y.points);
  }
}

TEST_CASE("2 by 2 matrices have their closed forms") {
  for (const double epsilon : {1e-30, 1e-3, 1.0, 1e9}) {
    CHECK(sinkhorn_matrix(Matrix{{0, 1}, {1, 0}}, Vector{{1, 0}}, Vector{{0, 1}},
                          {.epsilon = epsilon})
              .cost == 1);
  }
  for (const double scale : {1e-12, 1.0, 1e12}) {
    const Matrix costs = Matrix{{1000, 1001}, {1001, 1000}} * scale;
    CHECK(std::abs(sinkhorn_matrix(costs, {}, {}, {.epsilon = scale}).cost / scale - 1000.2689414) <
          1e-7);
    CHECK(std::abs(sinkhorn_matrix(costs, {}, {}, {.epsilon = scale / 1000}).cost / scale - 1000) <
          1e-9);
  }
}

TEST_CASE("forbidden pairs carry nothing, or make the problem infeasible") {
  for (const double no : {inf, 1e32}) {
    const EntropicTransport result =
        sinkhorn_matrix(Matrix{{no, 1}, {2, no}}, {}, {}, {.epsilon = 0.1, .wants_plan = true});
    CHECK(result.plan == Plan{{0, 1, 0.5}, {1, 0, 0.5}});
    CHECK(result.cost == 1.5);
    CHECK(sinkhorn_matrix(Matrix{{1, no}, {2, no}}).status == Status::infeasible);
    const EntropicTransport partial = sinkhorn_matrix(Matrix{{0, no}, {no, no}}, Vector{{1, 1}},
                                                      Vector{{1, 1}}, {.epsilon = 0.1, .rho = 1});
    CHECK(partial.mass == Approx(std::pow(0.5, 0.1 / 2.1)).epsilon(1e-5));
  }
}

TEST_CASE("Sinkhorn nears the exact cost as epsilon falls") {
  Random random(1);
  const Cloud x{uniform(random, 150, 2)};
  const Cloud y{uniform(random, 200, 2).array().square()};
  const double sharp = exact(x, y).cost;
  for (const double epsilon : {1e-2, 1e-3, 1e-4}) {
    const double cost = sinkhorn(x, y, Cost::sqeuclidean, {.epsilon = epsilon}).cost;
    CHECK(cost > sharp - 1e-6);
    CHECK(cost < sharp + epsilon);
  }
}

TEST_CASE("the divergence from a translate is the square of the shift at every epsilon") {
  Random random(2);
  for (const int count : {40, 700}) {
    const Cloud x{uniform(random, count, 2)};
    const Cloud y{x.points.rowwise() + Eigen::RowVector2d(0.3, -0.4)};
    for (const double epsilon : {1e-3, 0.05, 100.0, 1e14}) {
      const SinkhornOptions options{.epsilon = epsilon, .wants_divergence = true};
      CHECK(std::abs(sinkhorn(x, y, Cost::sqeuclidean, options).divergence - 0.25) < 1e-6);
    }
    const SinkhornOptions loose{.epsilon = 0.05, .rho = 0.5, .wants_divergence = true};
    CHECK(std::abs(sinkhorn(x, x, Cost::sqeuclidean, loose).divergence) < 1e-9);
  }
}

TEST_CASE("unbalanced results scale with the unit of mass") {
  Random random(4);
  const Cloud x{uniform(random, 20, 2), uniform(random, 20, 1)};
  const Cloud y{uniform(random, 30, 2), uniform(random, 30, 1)};
  const SinkhornOptions options{.epsilon = 0.1, .rho = 0.2};
  CHECK(sinkhorn(Cloud{x.points, 1e6 * x.masses}, Cloud{y.points, 1e6 * y.masses},
                 Cost::sqeuclidean, options)
            .mass == Approx(1e6 * sinkhorn(x, y, Cost::sqeuclidean, options).mass));
}

TEST_CASE("one point, and many copies of one, cost nothing") {
  for (const int copies : {1, 1000}) {
    const Cloud cloud{Eigen::RowVector2d(0.1, 0.7).replicate(copies, 1)};
    CHECK(sinkhorn(cloud, cloud).cost == 0);
  }
}

TEST_CASE("one bump splits between two unequal ones that are far away") {
  Grid one{{300, 40}, std::vector<double>(12'000)};
  Grid two = one;
  for (int row = -8; row <= 8; ++row) {
    for (int column = 0; column < 40; ++column) {
      const double bump = std::exp(-(row * row + (column - 20) * (column - 20)) / 18.0);
      one.values[(150 + row) * 40 + column] = bump;
      two.values[(10 + row) * 40 + column] = 0.27 * bump;
      two.values[(285 + row) * 40 + column] = 0.73 * bump;
    }
  }
  const EntropicTransport result = sinkhorn(one, two, Cost::sqeuclidean, {.device = device()});
  CHECK(result.iterations < 3000);
  CHECK(std::abs(result.cost - exact(one, two).cost) < 3);
}

TEST_CASE("a solve cut short says so, and bad input is refused") {
  Random random(3);
  const Cloud x{uniform(random, 30, 2)};
  const Cloud y{uniform(random, 30, 2)};
  const EntropicTransport result = sinkhorn(x, y, Cost::sqeuclidean, {.max_iterations = 2});
  CHECK(result.status == Status::iteration_limit);
  CHECK(std::isnan(result.cost));
  CHECK_INPUT_ERROR(sinkhorn(x, y, Cost::sqeuclidean, {.epsilon = -1}), "epsilon");
  CHECK_INPUT_ERROR(sinkhorn(x, y, Cost::sqeuclidean, {.rho = 0}), "rho");
  CHECK_INPUT_ERROR(sinkhorn_matrix(Matrix{{1, std::nan("")}}), "target 1 is not a number");
  CHECK_INPUT_ERROR(sinkhorn(Grid{{2}, {0, 0}}, Grid{{2}, {1, 1}}), "total mass is zero");
}
