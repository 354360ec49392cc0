#include "ot/gaussian/gaussian.hpp"

#include <doctest/doctest.h>

#include <Eigen/LU>

#include "ot/discrete/exact.hpp"
#include "support/errors.hpp"
#include "support/random.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

namespace {

Gaussian diagonal(double a, double b) {
  return {Vector::Zero(2), Matrix{{a, 0}, {0, b}}};
}

Gaussian random_gaussian(Random& random, int dimension, int rank) {
  const Matrix root = uniform(random, dimension, rank).array() - 0.5;
  return {uniform(random, dimension, 1), root * root.transpose()};
}

/// The Fisher length of each of 200 steps.
Vector fisher_steps(const std::function<Gaussian(double)>& path) {
  return Vector::NullaryExpr(200, [&](Index k) {
    const Gaussian from = path(k / 200.0);
    const Gaussian to = path((k + 1) / 200.0);
    const Matrix precision = path((k + 0.5) / 200).covariance.inverse();
    const Matrix change = precision * (to.covariance - from.covariance);
    return std::sqrt((to.mean - from.mean).dot(precision * (to.mean - from.mean)) +
                     (change * change).trace() / 2);
  });
}

}  // namespace

TEST_CASE("singular Gaussians have their known distances") {
  CHECK(gaussian_cost(diagonal(1, 0), diagonal(4, 0)) == Approx(1).epsilon(1e-14));
  CHECK(gaussian_cost(diagonal(1, 0), diagonal(0, 1)) == Approx(2).epsilon(1e-14));
  CHECK(gaussian_cost(diagonal(0, 0), diagonal(0, 0)) == 0);
  const Matrix turn = gaussian_map(diagonal(1, 0), diagonal(0, 1)).matrix;
  CHECK((turn * diagonal(1, 0).covariance * turn.transpose() - diagonal(0, 1).covariance).norm() <
        1e-14);
  CHECK(!gaussian_map(diagonal(1, 0), diagonal(1, 1)).is_onto);
  CHECK_INPUT_ERROR(gaussian_cost(diagonal(1, -1), diagonal(1, 1)), "negative");
  CHECK_INPUT_ERROR(gaussian_cost({Vector::Zero(2), Matrix{{1, 1}, {0, 1}}}, diagonal(1, 1)),
                    "symmetric");
  CHECK_INPUT_ERROR(gaussian_cost(diagonal(1, 1), {Vector::Zero(3), Matrix::Zero(3, 3)}),
                    "dimension");
}

TEST_CASE("at any rank, the map reaches the target at the cost, and the geodesic has one speed") {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const int dimension = up_to(random, 5);
    const std::array ranks{up_to(random, dimension), up_to(random, dimension)};
    const Gaussian a = random_gaussian(random, dimension, ranks[0]);
    const Gaussian b = random_gaussian(random, dimension, ranks[1]);
    const double cost = gaussian_cost(a, b);
    CAPTURE(trial);
    const Gaussian between = gaussian_geodesic(a, b, 0.3);
    CHECK(gaussian_cost(a, between) == Approx(0.09 * cost).epsilon(1e-7));
    CHECK(gaussian_cost(between, b) == Approx(0.49 * cost).epsilon(1e-7));
    const auto [matrix, shift, is_onto] = gaussian_map(a, b);
    CHECK(is_onto == (ranks[1] <= ranks[0]));
    CHECK((matrix * a.mean + shift - b.mean).norm() < 1e-9);
    if (!is_onto) continue;
    CHECK((matrix * a.covariance * matrix.transpose() - b.covariance).norm() < 1e-8);
    const Matrix move = matrix - Matrix::Identity(dimension, dimension);
    CHECK((move * a.covariance * move.transpose()).trace() + (a.mean - b.mean).squaredNorm() ==
          Approx(cost).epsilon(1e-8));
  }
}

TEST_CASE("a cloud and its image under a positive map cost what their Gaussians do") {
  Random random(2);
  const Cloud cloud{uniform(random, 200, 2), uniform(random, 200, 1)};
  const Cloud image{(cloud.points * Matrix{{2, 0.5}, {0.5, 0.4}}).array() + 3, cloud.masses};
  CHECK(gaussian_cost(fit_gaussian(cloud), fit_gaussian(image)) ==
        Approx(exact(cloud, image).cost).epsilon(1e-12));
}

TEST_CASE("no step towards any Gaussian improves a barycenter, at any rank") {
  Random random(3);
  for (int trial = 0; trial < 40; ++trial) {
    const int dimension = 1 + up_to(random, 3);
    std::vector<Gaussian> all(4);
    for (Gaussian& gaussian : all)
      gaussian = random_gaussian(random, dimension, up_to(random, dimension));
    const Vector weights = uniform(random, 4, 1);
    const auto energy = [&](const Gaussian& at) {
      return weights.dot(
          Vector::NullaryExpr(4, [&](Index k) { return gaussian_cost(at, all[k]); }));
    };
    const GaussianBarycenter found = gaussian_barycenter(all, weights);
    REQUIRE(found.status == Status::converged);
    for (int k = 0; k < 20; ++k) {
      Gaussian other = random_gaussian(random, dimension, dimension);
      other.mean = found.gaussian.mean;
      CHECK(energy(gaussian_geodesic(found.gaussian, other, 1e-3)) > energy(found.gaussian) - 1e-8);
    }
    CHECK(gaussian_barycenter(all, weights, 1e-11, 1).status == Status::iteration_limit);
  }
}

TEST_CASE("Takatsu's metric is the cost of a small change") {
  Random random(4);
  Gaussian a = random_gaussian(random, 3, 6);
  const Matrix change =
      random_gaussian(random, 3, 2).covariance - random_gaussian(random, 3, 2).covariance;
  CHECK(1e12 * gaussian_cost(a, {a.mean, a.covariance + 1e-6 * change}) ==
        Approx(takatsu_metric(a.covariance, change, change)).epsilon(1e-4));
  const Matrix flat = diagonal(2, 0).covariance;
  CHECK(takatsu_metric(flat, Matrix{{0, 1}, {1, 0}}, Matrix{{0, 1}, {1, 0}}) == Approx(0.5));
  CHECK(std::isinf(takatsu_metric(flat, diagonal(0, 1).covariance, diagonal(0, 1).covariance)));
}

TEST_CASE("the Fisher geodesic is the shortest path, at one speed") {
  // On a line it is a half ellipse in the plane of the mean and the deviation.
  const Gaussian top = fisher_geodesic({Vector::Constant(1, -4), Matrix::Ones(1, 1)},
                                       {Vector::Constant(1, 4), Matrix::Ones(1, 1)}, 0.5);
  CHECK(top.covariance(0, 0) == Approx(1 + 16.0 / 2).epsilon(1e-10));

  const std::array<Gaussian, 2> ends{{{Vector{{0, 0}}, Matrix{{1, 0.3}, {0.3, 0.4}}},
                                      {Vector{{5, 2}}, Matrix{{0.2, -0.2}, {-0.2, 2}}}}};
  const auto path = [&](double t) { return fisher_geodesic(ends[0], ends[1], t); };
  CHECK(gaussian_cost(path(1), ends[1]) < 1e-12);
  const Vector steps = fisher_steps(path);
  CHECK(steps.maxCoeff() < 1.001 * steps.minCoeff());
  for (const Vector& way :
       {Vector{{0.1, 0}}, Vector{{-0.1, 0}}, Vector{{0, 0.1}}, Vector{{0, -0.1}}}) {
    CHECK(steps.sum() < fisher_steps([&](double t) {
                          return Gaussian{path(t).mean + t * (1 - t) * way, path(t).covariance};
                        }).sum());
  }
  const Gaussian product = exponential_mean(
      std::array{diagonal(1, 1), Gaussian{Vector{{4, 0}}, diagonal(3, 1).covariance}});
  CHECK(product.covariance(0, 0) == Approx(1.5));
  CHECK(product.mean[0] == Approx(1));
}
