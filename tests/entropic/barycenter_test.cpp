#include <oneapi/tbb/task_arena.h>

#include <array>

#include "entropic/back_end.hpp"
#include "ot/entropic/coordinates.hpp"
#include "support/errors.hpp"
#include "support/random.hpp"

using namespace ot;
using namespace ot::test;

namespace {

using Shape = std::vector<std::size_t>;

Matrix cells_of(const Shape& shape) {
  return to_cloud({shape, std::vector<double>(checked_cells(shape, "grid"), 1)}).points;
}

/// A disc, a square, a ring, a bar and a cross, in different places.
std::vector<Vector> five_shapes(std::size_t side) {
  const Eigen::ArrayXXd cells = cells_of({side, side}) / static_cast<double>(side);
  const auto x = [&](double centre) { return (cells.col(0) - centre).abs().eval(); };
  const auto y = [&](double centre) { return (cells.col(1) - centre).abs().eval(); };
  const auto radius = [&](double u, double v) {
    return (x(u).square() + y(v).square()).sqrt().eval();
  };
  return {(radius(0.25, 0.25) < 0.18).cast<double>(), (x(0.7).max(y(0.3)) < 0.2).cast<double>(),
          ((radius(0.5, 0.5) - 0.35).abs() < 0.07).cast<double>(),
          (x(0.3) < 0.06 && y(0.6) < 0.35).cast<double>(),
          (x(0.7).min(y(0.7)) < 0.05 && x(0.7).max(y(0.7)) < 0.25).cast<double>()};
}

/// The thesis's Algorithm 2, with a dense kernel.
Vector textbook(const Matrix& costs, double epsilon, const std::vector<Vector>& histograms,
                const Vector& weights) {
  const Matrix kernel = (-costs / epsilon).array().exp();
  Eigen::ArrayXXd scalings = Eigen::ArrayXXd::Ones(costs.rows(), weights.size());
  Eigen::ArrayXd result;
  for (int round = 0; round < 3000; ++round) {
    Eigen::ArrayXXd sums = (kernel * scalings.matrix()).array();
    for (Index s = 0; s < weights.size(); ++s)
      sums.col(s) = histograms[s].array() / histograms[s].sum() / sums.col(s);
    sums = (kernel * sums.matrix()).array();
    result = (sums.log().matrix() * weights).array().exp();
    scalings = sums.inverse().colwise() * result;
  }
  return result;
}

}  // namespace

TEST_CASE("grids and matrices agree with the textbook iteration") {
  Random random(1);
  for (const Shape& shape : {Shape{31}, Shape{12, 13}, Shape{4, 5, 6}}) {
    const Cloud cells{cells_of(shape)};
    const Matrix costs = cost_matrix(cells, cells, Cost::sqeuclidean);
    std::vector<Vector> histograms(3);
    for (Vector& masses : histograms)
      masses = (uniform(random, costs.rows(), 1).array() - 0.5).max(0);
    const Vector weights{{0.2, 0.5, 0.3}};
    const Vector expected = textbook(costs, 8, histograms, weights);
    for (const Support& support :
         {Support(GridSupport{shape, 2, device()}), Support(MatrixSupport{costs, 8})}) {
      CHECK((barycenter(support, histograms, weights, {.tolerance = 1e-10}).masses - expected)
                .lpNorm<1>() < 1e-9);
    }
  }
}

TEST_CASE("narrow bumps at 40 and 100 meet at 82, and debiasing keeps them narrow") {
  const Eigen::ArrayXd bins = Eigen::ArrayXd::LinSpaced(150, 0, 149);
  const std::vector<Vector> bumps{(-(bins - 40).square() / 8).exp(),
                                  (-(bins - 100).square() / 8).exp()};
  for (const double blur : {0.3, 1.0, 3.0}) {
    for (const bool debiased : {false, true}) {
      CAPTURE(blur);
      CAPTURE(debiased);
      const Barycenter result = barycenter(GridSupport{{150}, blur, device()}, bumps,
                                           Vector{{0.3, 0.7}}, {.debiased = debiased});
      REQUIRE(result.status == Status::converged);
      const auto masses = result.masses.array();
      CHECK(std::abs(masses.sum() - 1) < 1e-12);
      CHECK(std::abs((masses * bins).sum() - 82) < 0.01);
      CHECK(std::abs((masses * (bins - 82).square()).sum() - 4 - (debiased ? 0 : blur * blur)) <
            0.15);
    }
  }
}

TEST_CASE("grids that are mostly zero") {
  for (const Shape& shape : {Shape{600, 500}, Shape{6, 7, 11}, Shape{2, 2}}) {
    const Matrix cells = cells_of(shape);
    const Index last = cells.rows() - 1;
    const Barycenter result = barycenter(GridSupport{shape, 1, device()},
                                         {Vector::Unit(last + 1, 0), Vector::Unit(last + 1, last)});
    REQUIRE(result.status == Status::converged);
    CHECK((result.masses.transpose() * cells - cells.row(last) / 2).norm() < 1e-3);
  }
}

TEST_CASE("both kinds converge on a few scattered cells, and keep the mean") {
  for (int seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Shape shape = seed % 2 == 0 ? Shape{16, 16} : Shape{6, 7, 11};
    const Matrix cells = cells_of(shape);
    std::vector<Vector> histograms(2, Vector::Zero(cells.rows()));
    for (int k = 0; k < 8; ++k)
      histograms[k % 2][up_to(random, static_cast<int>(cells.rows())) - 1] += 0.1 * ((k >> 1) + 1);
    for (const bool debiased : {false, true}) {
      const Barycenter result = barycenter(GridSupport{shape, 1, device()}, histograms, {},
                                           {.debiased = debiased, .max_iterations = 20'000});
      REQUIRE(result.status == Status::converged);
      // At a face the kernel is cut off, which pulls a mean inwards by up to 0.52 of a cell.
      const Vector drift =
          cells.transpose() * (result.masses - (histograms[0] + histograms[1]) / 2);
      CHECK(drift.lpNorm<Eigen::Infinity>() < 0.52);
    }
  }
}

TEST_CASE("the default is within 0.001 of the limit, from a cold or a warm start, on any threads" *
          doctest::test_suite("long")) {
  const std::vector<Vector> shapes = five_shapes(96);
  const Vector weights{{0.3, 0, 0.3, 0.15, 0.25}};
  for (const double blur : {1.0, 5.0}) {
    const GridSupport grid{{96, 96}, blur, device()};
    const Vector limit = barycenter(grid, shapes, weights, {.tolerance = 1e-7}).masses;
    const Barycenter cold = barycenter(grid, shapes, weights);
    CHECK((cold.masses - limit).lpNorm<1>() < 1e-3);
    CHECK(tbb::task_arena(1).execute([&] { return barycenter(grid, shapes, weights).masses; }) ==
          cold.masses);
    BarycenterSolver solver(grid, shapes);
    CHECK(solver.solve(Vector{{0.29, 0.01, 0.3, 0.15, 0.25}}).status == Status::converged);
    const Barycenter warm = solver.solve(weights);
    CHECK((warm.masses - limit).lpNorm<1>() < 1e-3);
    CHECK(warm.iterations < cold.iterations);
  }
}

TEST_CASE("gradients by weights and histograms match finite differences") {
  const Shape shape{7, 6};
  const Cloud cells{cells_of(shape)};
  for (const Support& support :
       {Support(GridSupport{shape, 0.6, device()}),
        Support(MatrixSupport{cost_matrix(cells, cells, Cost::euclidean), 0.4})}) {
    for (const bool debiased : {false, true}) {
      CAPTURE(debiased);
      Random random(2);
      const BarycenterOptions options{.debiased = debiased, .tolerance = 1e-12};
      std::vector<Vector> histograms(3);
      for (Vector& masses : histograms)
        masses = (uniform(random, 42, 1).array() + 0.5).matrix().normalized().cwiseAbs2();
      const Vector weights{{0.6, 0.4, 0}};
      const Vector slope = uniform(random, 42, 1);
      BarycenterSolver solver(support, histograms);
      REQUIRE(solver.solve(weights, options).status == Status::converged);
      const BarycenterGradient gradient = solver.gradient(slope, {.tolerance = 1e-9});
      REQUIRE(gradient.status == Status::converged);

      const auto derivative = [&](const Vector& weights_change, const Vector& masses_change) {
        const auto value = [&](double step) {
          std::vector<Vector> moved = histograms;
          moved[1] += step * masses_change;
          return slope.dot(
              barycenter(support, moved, weights + step * weights_change, options).masses);
        };
        return (4 * value(1e-4) - value(2e-4) - 3 * value(0)) / 2e-4;
      };
      for (const Vector& change : {Vector{{1, -1, 0}}, Vector{{-1, 0, 1}}}) {
        CHECK(std::abs(derivative(change, Vector::Zero(42)) - gradient.weights.dot(change)) < 1e-6);
      }
      const Vector change = (Vector::Unit(42, 3) - Vector::Unit(42, 30)) / 10;
      CHECK(std::abs(derivative(Vector::Zero(3), change) - gradient.histograms[1].dot(change)) <
            1e-6);
      CHECK(gradient.weights.norm() > 1e-3);
    }
  }
}

TEST_CASE("on a large grid, a few steps give the smooth part of a gradient too") {
  const Shape shape{120, 150};
  const Eigen::ArrayXXd cells = cells_of(shape) / 40;
  const std::vector<Vector> histograms{cells.col(0).sin() + 1.2, cells.col(1).cos() + 1.2,
                                       (cells.col(0) + cells.col(1)).sin() + 1.2};
  const Vector slope = (2 * cells.col(0) - cells.col(1)).cos();
  const Vector weights{{0.5, 0.3, 0.2}};
  const Vector change{{0.03, -0.03, 0}};
  BarycenterSolver solver(GridSupport{shape, 1}, histograms);
  const auto value = [&](const Vector& at) {
    return slope.dot(solver.solve(at, {.tolerance = 1e-6}).masses);
  };
  const double expected = (value(weights + change) - value(weights - change)) / 2;
  value(weights);
  const BarycenterGradient gradient =
      solver.gradient(slope, {.tolerance = 1e-3, .max_iterations = 40});
  REQUIRE(gradient.status == Status::converged);
  CHECK(std::abs(gradient.weights.dot(change) / expected - 1) < 0.01);
}

TEST_CASE("the weights of a barycenter of five shapes come back under every loss" *
          doctest::test_suite("long")) {
  const std::vector<Vector> shapes = five_shapes(48);
  const GridSupport grid{{48, 48}, 1, device()};
  for (const Vector& weights :
       {Vector{{0.1, 0.35, 0.05, 0.3, 0.2}}, Vector{{0.5, 0, 0.2, 0, 0.3}}}) {
    for (const bool debiased : {false, true}) {
      const Vector target = barycenter(grid, shapes, weights, {.debiased = debiased}).masses;
      for (const Loss loss : {Loss::l2, Loss::l1, Loss::kl, Loss::wasserstein}) {
        CAPTURE(debiased);
        CAPTURE(static_cast<int>(loss));
        const Coordinates found =
            coordinates(grid, shapes, target, {.loss = loss, .debiased = debiased});
        REQUIRE(found.status == Status::converged);
        CHECK((found.weights - weights).lpNorm<Eigen::Infinity>() < 0.01);
      }
    }
  }
}

TEST_CASE("limits give a status, and bad input an error") {
  const std::vector<Vector> shapes = five_shapes(20);
  const GridSupport grid{{20, 20}, 1, device()};
  const Barycenter cut = barycenter(grid, shapes, {}, {.max_iterations = 3});
  CHECK(cut.status == Status::iteration_limit);
  CHECK(cut.masses.size() == 0);
  CHECK(coordinates(grid, shapes, shapes[0], {.max_evaluations = 1}).status ==
        Status::iteration_limit);
  CHECK(coordinates(grid, {shapes[1]}, shapes[0]).weights == Vector::Ones(1));
  CHECK_INPUT_ERROR(barycenter(grid, {}), "at least one");
  CHECK_INPUT_ERROR(barycenter(grid, shapes, Vector{{1, 1}}), "2 weights for 5");
  CHECK_INPUT_ERROR(barycenter(grid, {shapes[0], -shapes[1]}), "histogram 1");
  CHECK_INPUT_ERROR(barycenter(GridSupport{{20, 21}}, shapes), "400 masses for 420");
  CHECK_INPUT_ERROR(barycenter(GridSupport{{20, 20}, 0}, shapes), "blur");
  CHECK_INPUT_ERROR(barycenter(MatrixSupport{Matrix{{0, 1}, {2, 0}}, 1}, {Vector::Ones(2)}),
                    "symmetric");
}
