#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "ot/core/cost.hpp"
#include "ot/core/measure.hpp"
#include "ot/core/progress.hpp"
#include "support/errors.hpp"

using namespace ot;

TEST_CASE("built-in costs have their closed forms") {
  const std::array x{3.0, 0.0};
  const std::array y{0.0, 4.0};
  CHECK(evaluate(Cost::sqeuclidean, x, y) == 25);
  CHECK(evaluate(Cost::euclidean, x, y) == 5);
  CHECK(evaluate(Cost::cityblock, x, y) == 7);
  CHECK(evaluate(Cost::geodesic, x, y) == doctest::Approx(std::numbers::pi / 2).epsilon(1e-15));
  CHECK(evaluate(Cost::sqgeodesic, x, y) == doctest::Approx(2.4674011002723395).epsilon(1e-15));
}

TEST_CASE("angles are accurate near 0 and near pi") {
  const std::array x{1.0, 0.0};
  CHECK(std::abs(evaluate(Cost::geodesic, x, std::array{1.0, 1e-10}) - 1e-10) < 1e-24);
  CHECK(std::abs(evaluate(Cost::geodesic, x, std::array{-1.0, 1e-10}) -
                 (std::numbers::pi - 1e-10)) < 1e-15);
}

TEST_CASE("masses are scaled to 1 at any magnitude") {
  for (const double scale : {1e-310, 1.0, 5e307}) {
    const Vector masses = normalized_masses(Eigen::Vector3d(1, 0, 3) * scale, 3, "a");
    CHECK(masses.isApprox(Eigen::Vector3d(0.25, 0, 0.75), 1e-12));
  }
  CHECK(normalized_masses({}, 4, "a") == Vector::Constant(4, 0.25));
}

TEST_CASE("grid cells are at integer coordinates in row-major order") {
  const Cloud cloud = to_cloud(Grid{{2, 3}, {0, 0, 0, 0, 1, 3}});
  CHECK(cloud.points.row(5) == Eigen::RowVector2d(1, 2));
  CHECK(cloud.masses[5] == 0.75);
  CHECK_INPUT_ERROR(to_cloud(Grid{{2, 2}, {1, 1, -1, 1}}), "cell (1, 0) is negative");
  CHECK_INPUT_ERROR(to_cloud(Grid{{2, 2}, {1, 1, 1}}), "3 values do not fill a grid of 2x2");
  CHECK_INPUT_ERROR(to_cloud(Grid{{1, 1, 1, 1}, {1}}), "1 to 3 dimensions");
}

TEST_CASE("a part of the progress maps into the whole") {
  std::vector<double> seen;
  const Progress whole{{}, [&](double fraction, std::string_view) { seen.push_back(fraction); }};
  whole.part(0.5, 1).part(0, 0.5).report(0.5, "step");
  const std::vector<Progress> halves = whole.split(2);
  halves[1].report(0.5, "second");
  halves[0].report(1, "first");
  CHECK(seen == std::vector{0.625, 0.25, 0.75});
}
