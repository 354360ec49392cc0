#include "ot/semidiscrete/transport.hpp"

#include <doctest/doctest.h>
#include <oneapi/tbb/global_control.h>

#include "layouts.hpp"
#include "ot/discrete/exact.hpp"
#include "ot/semidiscrete/matching.hpp"
#include "support/errors.hpp"
#include "support/meshes.hpp"

using namespace ot;
using namespace ot::test;

namespace {

/// Checks the masses in a diagram made afresh from the weights. Returns those and the cost.
std::pair<Vector, double> check_solved(const Domain& domain, const Cloud& sites,
                                       const SemidiscreteOptions& options = {}) {
  Semidiscrete result = semidiscrete_transport(domain, sites, options);
  REQUIRE(result.status == Status::converged);
  const Vector wanted = normalized_masses(sites.masses, sites.points.rows(), "");
  Vector excess = power_diagram(domain, sites.points, result.weights).masses - wanted;
  Vector pooled = wanted;
  for (Index i = wanted.size() - 1; i > 0 && wanted.size() < 1000; --i) {
    Index first = 0;
    while (sites.points.row(first) != sites.points.row(i)) ++first;
    if (first == i) continue;
    excess[first] += std::exchange(excess[i], 0);
    pooled[first] += pooled[i];
  }
  CHECK((excess.array().abs() <= 1.01 * options.tolerance * pooled.array()).all());
  CHECK(((result.cells.masses - wanted).array().abs() <= options.tolerance * wanted.array()).all());
  CHECK(result.cells.masses.sum() == doctest::Approx(1).epsilon(1e-10));
  return {result.weights, result.cells.cost};
}

}  // namespace

TEST_CASE("two sites of masses 1/4 and 3/4 have the known weights, from any start") {
  const Cloud sites{Matrix{{0.25, 0.5}, {0.75, 0.5}}, Vector{{0.25, 0.75}}};
  for (const Vector& start : {Vector(), Vector{{-5.0, 0.0}}, Vector{{1e6, 0.0}}}) {
    const Vector weights =
        check_solved(Domain::unit(2), sites, {.tolerance = 1e-9, .start = start}).first;
    CHECK(weights[0] - weights[1] == doctest::Approx(-0.25).epsilon(1e-8));
  }
}

TEST_CASE("every layout is solved, on supports that are whole and in pieces") {
  Random random(6);
  const Mesh apart = joined(torus_mesh(0.3, 6), box_mesh({5, 5, 5}, {6, 6, 6}));
  for (const Domain& domain :
       {Domain::unit(2), Domain::unit(3), on_unit_box(random_grid(random, {12, 12}, 0.85)),
        Domain::polygon({arc(0, 0, 1, 20), arc(30, 1, 1.7, 20)}),
        on_unit_box(random_grid(random, {5, 4, 5}, 0.85)), Domain::mesh(apart)}) {
    for (const auto& layout : layouts(random, domain.dimension())) {
      INFO(layout.first, " in ", domain.dimension(), " dimensions, volume ", domain.volume());
      check_solved(domain, {layout.second});
    }
  }
}

TEST_CASE("masses may be zero or span six orders, and the start may leave most cells empty") {
  Random random(7);
  for (const int d : {2, 3}) {
    Cloud sites{uniform(random, 400, d), (14 * uniform(random, 400, 1)).array().exp()};
    sites.masses.head(20).setZero();
    check_solved(Domain::unit(d), sites);
    check_solved(Domain::unit(d), {sites.points}, {.start = uniform(random, 400, 1)});
  }
}

TEST_CASE("one distant site does not blur the weights of the others") {
  Random random(10);
  for (const double far : {1e7, 1e9}) {
    Matrix sites = uniform(random, 21, 2);
    sites(20, 0) = far;
    check_solved(Domain::unit(2), {sites});
  }
}

TEST_CASE("one site, or a thousand copies of it, cost the square's variance") {
  for (const int copies : {1, 1000}) {
    const Semidiscrete result =
        semidiscrete_transport(Domain::unit(2), {Matrix::Constant(copies, 2, 0.5)});
    CHECK(result.cells.cost == doctest::Approx(1.0 / 6).epsilon(1e-12));
    CHECK(result.cells.masses[copies - 1] == doctest::Approx(1.0 / copies));
  }
}

TEST_CASE("the cost is the exact solver's on a fine lattice") {
  Random random(8);
  const Cloud sites{uniform(random, 50, 2).array().square(), uniform(random, 50, 1)};
  const double cost = check_solved(Domain::unit(2), sites, {.tolerance = 1e-10}).second;
  const double within_cells = 2.0 / (12 * 100 * 100);
  CHECK(std::abs(exact({lattice_sites(100, 2)}, sites).cost + within_cells - cost) < 2e-5);
}

TEST_CASE("a large solve is the same at any thread count, and one cut short says so") {
  Random random(9);
  const Cloud sites{uniform(random, 20'000, 2)};
  const Vector weights = check_solved(Domain::unit(2), sites).first;
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 1);
  CHECK(semidiscrete_transport(Domain::unit(2), sites).weights == weights);

  const Semidiscrete stopped =
      semidiscrete_transport(Domain::unit(2), sites, {.max_iterations = 1});
  CHECK(stopped.status == Status::iteration_limit);
  CHECK(std::isnan(stopped.cells.cost));
  const std::stop_source stop;
  stop.request_stop();
  CHECK(semidiscrete_transport(Domain::unit(2), sites, {.progress = {stop.get_token()}}).status ==
        Status::cancelled);
  CHECK_INPUT_ERROR(semidiscrete_transport(Domain::unit(2), {sites.points, Vector::Ones(3)}),
                    "sites");
}

TEST_CASE("a disc and its parted halves are matched across the diameter, in both directions") {
  const double d = 0.6;
  std::array shapes{Domain::polygon({arc(0, 0, 2, 201)}),
                    Domain::polygon({arc(d, -0.5, 0.5, 101), arc(-d, 0.5, 1.5, 101)})};
  for (const int disc : {0, 1}) {
    const CellMatching matching = match_cells(shapes, {}, {.cells = 1000});
    REQUIRE(matching.status == Status::converged);
    CHECK(matching.cost() == doctest::Approx(d * d).epsilon(0.003));
    const Matrix& from = matching.sides[disc].cells.centroids;
    Matrix miss = matching.sides[1 - disc].cells.centroids - from;
    miss.col(0) -= d * from.col(0).cwiseSign();
    const double cell_size = std::sqrt(std::numbers::pi / 1000);
    CHECK((miss.rowwise().norm().array() > cell_size).count() <= 4);
    for (int side = 0; side < 2; ++side) {
      const Partition& part = matching.sides[side];
      const Vector masses = power_diagram(shapes[side], part.sites, part.weights).masses;
      CHECK((1000 * masses.array() - 1).abs().maxCoeff() <= 0.0101);
    }
    std::swap(shapes[0], shapes[1]);
  }
}

TEST_CASE("the barycenter of three boxes is the box of their mean corners") {
  const Matrix lows{{0, 0, 0}, {5, 1, 0}, {0, -4, 2}};
  const Matrix sides{{1, 2, 1}, {3, 1, 1}, {1, 1, 2}};
  std::vector<Domain> boxes;
  boxes.reserve(3);
  for (int k = 0; k < 3; ++k) boxes.push_back(Domain::box(lows.row(k), lows.row(k) + sides.row(k)));
  const Vector weights{{0.5, 0.3, 0.2}};
  const Matrix points = match_cells(boxes, weights, {.cells = 2000}).barycenter(weights);
  const Eigen::RowVectorXd mean = points.colwise().mean();
  const Eigen::RowVectorXd widths =
      (12 * (points.rowwise() - mean).cwiseAbs2().colwise().mean()).cwiseSqrt();
  CHECK((mean - weights.transpose() * (lows + sides / 2)).norm() < 1e-3);
  CHECK((widths - weights.transpose() * sides).norm() < 0.02);
  CHECK_INPUT_ERROR(match_cells(std::span(boxes).first(1)), "two shapes");
  CHECK_INPUT_ERROR(match_cells(boxes, {}, {.cells = 0}), "cells");
}

TEST_CASE("blue noise follows its density, keeps its distance and has no low frequencies") {
  const Matrix halves = blue_noise(on_unit_box({{2, 1}, {3, 1}}), {.cells = 1000}).points;
  CHECK(std::abs((halves.col(0).array() < 0.5).count() - 750) <= 8);

  const Matrix points = blue_noise(Domain::unit(2), {.cells = 1024, .rounds = 15}).points;
  double closest = 1;
  for (int i = 1; i < 1024; ++i)
    closest = std::min(closest,
                       (points.topRows(i).rowwise() - points.row(i)).rowwise().norm().minCoeff());
  CHECK(closest > 0.7 / 32);
  for (const auto& wave : {Eigen::Vector2d(1, 0), {2, 3}, {-5, 4}, {0, 8}}) {
    const Eigen::ArrayXd phases = 2 * std::numbers::pi * (points * wave);
    // White noise has a power of 1.
    CHECK(std::pow(std::hypot(phases.cos().sum(), phases.sin().sum()), 2) / 1024 < 0.003);
  }
}
