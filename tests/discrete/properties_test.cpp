#include <doctest/doctest.h>
#include <hwy/targets.h>
#include <oneapi/tbb/task_arena.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "discrete/certify.hpp"
#include "ot/discrete/graph.hpp"

using namespace ot;
using namespace ot::test;

namespace {

constexpr double inf = std::numeric_limits<double>::infinity();
constexpr std::array all_costs{Cost::sqeuclidean, Cost::euclidean, Cost::cityblock, Cost::geodesic,
                               Cost::sqgeodesic};

/// OT_TEST_SEEDS multiplies the number of cases, for a longer search.
int seeds(int usual) {
  const char* factor = std::getenv("OT_TEST_SEEDS");
  return usual * (factor != nullptr ? std::stoi(factor) : 1);
}

Vector whole_masses(Random& random, Index count) {
  Vector masses = (uniform(random, count, 1) * (random() % 2 == 0 ? 0 : 4)).array().floor();
  if (masses.sum() == 0) masses.setOnes();
  return masses;
}

Vector any_masses(Random& random, Index count) {
  const auto kind = random() % 3;
  if (kind == 0) return whole_masses(random, count);
  if (kind == 1) return uniform(random, count, 1);
  return (uniform(random, count, 1) * -60).array().exp();
}

/// Uniform, clustered, on a coarse lattice with repeats, on a line, or far from the origin.
Cloud any_cloud(Random& random, Index count, Index dimension) {
  Matrix points = uniform(random, count, dimension).array() - 0.5;
  const auto kind = random() % 5;
  if (kind == 1) {
    const Matrix centres = uniform(random, 4, dimension);
    for (auto point : points.rowwise()) point = centres.row(up_to(random, 4) - 1) + 0.01 * point;
  }
  if (kind == 2) points = (points * 8).array().floor() + 0.5;
  if (kind == 3) points = (points.col(0) * uniform(random, 1, dimension)).eval();
  if (kind == 4) points.array() += 30;
  return {points, any_masses(random, count)};
}

void check_random_clouds(int seed) {
  CAPTURE(seed);
  Random random(seed);
  const int dimension = std::array{1, 2, 2, 3, 3, 7}[random() % 6];
  const int most = std::array{12, 400, 50, 400}[seed % 4];
  const Cloud a = any_cloud(random, up_to(random, most), dimension);
  const Cloud b = any_cloud(random, up_to(random, most), dimension);
  const Cost cost = all_costs[seed % all_costs.size()];
  const Matrix costs = cost_matrix(a, b, cost);
  // An angle has a natural scale: its error does not shrink with it.
  const double scale = is_spherical(cost) ? 1 : 0;
  certify(exact(a, b, cost), costs, a.masses, b.masses, scale);
  if (seed % 3 == 0) certify(exact_matrix(costs, a.masses, b.masses), costs, a.masses, b.masses);
}

}  // namespace

TEST_CASE("random clouds are solved to optimality") {
  for (int seed = 0; seed < seeds(400); ++seed) check_random_clouds(seed);
}

TEST_CASE("every SIMD target is right") {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    CAPTURE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (int seed = 1'000'000; seed < 1'000'050; ++seed) check_random_clouds(seed);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("matrices, functions and arc lists agree with LEMON") {
  int feasible = 0;
  int infeasible = 0;
  for (int seed = 0; seed < seeds(200); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const int rows = up_to(random, 120);
    const int columns = up_to(random, 120);
    Matrix costs = uniform(random, rows, columns).array() - 0.3;
    if (seed % 3 == 1) costs = (costs * 3).array().round();
    if (seed % 3 == 2) {
      costs =
          cost_matrix({uniform(random, rows, 2)}, {uniform(random, columns, 2)}, Cost::euclidean);
    }
    const double share_allowed = std::array{1.0, 0.5, 0.15, 0.05}[seed % 4];
    costs = (uniform(random, rows, columns).array() < share_allowed).select(costs, inf);
    const Vector a = whole_masses(random, rows);
    const Vector b = whole_masses(random, columns);
    std::vector<Arc> arcs;
    for (int i = 0; i < rows; ++i) {
      for (int j = 0; j < columns; ++j) {
        if (costs(i, j) == inf) continue;
        arcs.push_back({i, j, costs(i, j) + 1});
        arcs.push_back({i, j, costs(i, j)});
      }
    }
    const double expected = oracle_cost(costs, a, b);
    ++(std::isnan(expected) ? infeasible : feasible);
    for (const Transport& result :
         {exact_matrix(costs, a, b), exact_arcs(arcs, a, b),
          exact_function([&](int i, int j) { return costs(i, j); }, a, b)}) {
      if (std::isnan(expected)) {
        CHECK(result.status == Status::infeasible);
      } else {
        certify(result, costs, a, b);
        CHECK(std::abs(result.cost - expected) < 1e-11);
      }
    }
  }
  CHECK(feasible > 50);
  CHECK(infeasible > 20);
}

TEST_CASE("a graph costs its shortest paths") {
  for (int seed = 0; seed < seeds(100); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const int nodes = up_to(random, 30);
    Matrix distances = Matrix::Constant(nodes, nodes, inf);
    distances.diagonal().setZero();
    std::vector<Arc> arcs(3 * nodes);
    for (Arc& arc : arcs) {
      arc = {up_to(random, nodes) - 1, up_to(random, nodes) - 1, (up_to(random, 10) - 1) * 0.1};
      distances(arc.source, arc.target) = std::min(distances(arc.source, arc.target), arc.cost);
    }
    for (int k = 0; k < nodes; ++k) {
      const Matrix through = distances.col(k).replicate(1, nodes).rowwise() + distances.row(k);
      distances = distances.cwiseMin(through);
    }
    const Vector a = whole_masses(random, nodes);
    const Vector b = whole_masses(random, nodes);
    const Transport result = exact_graph(arcs, a, b);
    if (std::isnan(oracle_cost(distances, a, b))) {
      CHECK(result.status == Status::infeasible);
    } else {
      certify(result, distances, a, b, 1);
    }
  }
}

TEST_CASE("grids of any shapes are solved to optimality") {
  for (int seed = 0; seed < seeds(60); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const int rank = up_to(random, 3);
    std::array<Grid, 2> grids;
    for (Grid& grid : grids) {
      for (int axis = 0; axis < rank; ++axis)
        grid.shape.push_back(up_to(random, rank == 3 ? 7 : 20));
      if (seed % 2 == 0) grid.shape = grids[0].shape;
      const Vector masses = any_masses(
          random, std::accumulate(grid.shape.begin(), grid.shape.end(), 1, std::multiplies{}));
      grid.values.assign(masses.begin(), masses.end());
    }
    const Cost cost = all_costs[seed % 3];
    const Cloud a = to_cloud(grids[0]);
    const Cloud b = to_cloud(grids[1]);
    certify(exact(grids[0], grids[1], cost), cost_matrix(a, b, cost), a.masses, b.masses);
  }
}

TEST_CASE("equal masses give a one-to-one matching, the same at any thread count") {
  Random random(7);
  Cloud a{uniform(random, 3001, 2)};
  const Cloud b{uniform(random, 3001, 2).array().square()};
  a.points.topRows(100) = a.points.bottomRows(100);
  const Transport result = exact(a, b);
  certify(result, cost_matrix(a, b, Cost::sqeuclidean), {}, {});
  CHECK(result.plan.size() == 3001);
  for (const int threads : {1, 2}) {
    CHECK(tbb::task_arena(threads).execute([&] { return exact(a, b).plan; }) == result.plan);
  }
}
