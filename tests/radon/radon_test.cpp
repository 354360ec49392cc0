#include "ot/discrete/line.hpp"
#include "ot/radon/barycenter.hpp"
#include "support/errors.hpp"
#include "support/random.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

namespace {

Vector spread(Index size, Index first, Index count) {
  Vector masses = Vector::Zero(size);
  masses.segment(first, count).setConstant(1 / static_cast<double>(count));
  return masses;
}

/// Two unequal blobs, of sum 1.
Plane blobs(Index rows, Index columns, double y, double x, double scale) {
  const Plane plane = Plane::NullaryExpr(rows, columns, [&](Index row, Index column) {
    const double u = (static_cast<double>(column) - x) / scale;
    const double v = (static_cast<double>(row) - y) / scale;
    return static_cast<float>(std::exp(-u * u - 2 * v * v) +
                              0.5 * std::exp(-(u - 2) * (u - 2) - (v - 1) * (v - 1)));
  });
  return plane / plane.sum();
}

Grid grid_of(const Plane& plane) {
  return {{static_cast<std::size_t>(plane.rows()), static_cast<std::size_t>(plane.cols())},
          {plane.data(), plane.data() + plane.size()}};
}

}  // namespace

TEST_CASE("on a line, costs and maps have their closed forms, across empty bins") {
  const LineTransport stretch = transport_on_line(spread(20, 0, 4), spread(30, 0, 12));
  CHECK(stretch.cost == Approx(4.0 * 16 / 3));
  CHECK(stretch.map.head(5).isApprox(Vector{{1, 4, 7, 10, 11.5}}));
  const LineTransport split =
      transport_on_line(spread(20, 9, 2), spread(20, 2, 1) + spread(20, 17, 1));
  CHECK(split.cost == Approx(49));
  CHECK(split.map.segment(8, 3).isApprox(Vector{{1.5, 2, 17}}));
  CHECK_INPUT_ERROR(transport_on_line(Vector::Zero(3), Vector::Ones(3)), "the source");
}

TEST_CASE("barycenters on a line have no combs, keep gaps empty, and have the blended mean") {
  CHECK(barycenter_on_line({spread(99, 0, 3), spread(99, 60, 31)}).isApprox(spread(99, 30, 17)));
  CHECK(barycenter_on_line({spread(20, 9, 2), spread(20, 1, 1) + spread(20, 18, 1)})
            .isApprox((spread(20, 5, 1) + spread(20, 14, 1)) / 2));
  CHECK(barycenter_on_line({spread(150, 39, 3), spread(150, 99, 3)}, Vector{{0.3, 0.7}})
            .isApprox(spread(150, 81, 3)));
  CHECK(
      barycenter_on_line({Vector{{1e-320, 0, 1}}, Vector{{1, 0, 0}}}).isApprox(Vector{{0, 1, 0}}));
  Random random(1);
  for (int trial = 0; trial < 50; ++trial) {
    const Index size = 30 + up_to(random, 200);
    std::vector<Vector> all(up_to(random, 4));
    const Vector weights = uniform(random, std::ssize(all), 1);
    const Vector places = Vector::LinSpaced(size, 0, static_cast<double>(size - 1));
    double mean = 0;
    for (Index s = 0; s < weights.size(); ++s) {
      all[s] = (uniform(random, size, 1).array() - 0.5).max(0).pow(8);
      mean += weights[s] / weights.sum() * all[s].dot(places) / all[s].sum();
    }
    const Vector middle = barycenter_on_line(all, weights);
    CHECK(middle.minCoeff() >= 0);
    CHECK(middle.sum() == Approx(1));
    CHECK(std::abs(middle.dot(places) - mean) < 0.15);
  }
}

TEST_CASE("a projection sums along the lines that its row and bin name") {
  const RadonTransform radon(64, 64);
  const Plane projections = radon.apply(blobs(64, 64, 40, 20, 3));
  const Plane image = blobs(64, 64, 40, 20, 3);
  const Eigen::ArrayXf places = Eigen::ArrayXf::LinSpaced(64, -31.5, 31.5);
  const double x = (image.colwise().sum().transpose() * places).sum();
  const double y = (image.rowwise().sum() * places).sum();
  for (const int row : {0, 20, 63, 64, 100}) {
    const double slope = (2 * (row % 64) - 63) / 64.0;
    CHECK(projections.row(row).sum() == Approx(1));
    CHECK((projections.row(row).transpose() * Eigen::ArrayXf::LinSpaced(128, -63.5, 63.5)).sum() ==
          Approx(row < 64 ? x + slope * y : y + slope * x).epsilon(1e-4));
  }
}

TEST_CASE("at any size the adjoint is exact, and a round trip returns the image") {
  Random random(2);
  for (const auto& [rows, columns] : {std::pair(1, 1), {2, 2}, {7, 33}, {101, 64}, {600, 500}}) {
    const RadonTransform radon(rows, columns);
    const Plane image = uniform(random, rows, columns).cast<float>().array() - 0.3F;
    const Plane other =
        uniform(random, 2 * radon.side(), 2 * radon.side()).cast<float>().array() - 0.5F;
    const Plane projections = radon.apply(image);
    const double forward = (projections * other).cast<double>().sum();
    CHECK(std::abs(forward - (image * radon.adjoint(other)).cast<double>().sum()) <
          1e-5 * projections.matrix().norm());
    const RadonInverse back = radon.inverse(projections);
    REQUIRE(back.status == Status::converged);
    CHECK(back.iterations < 15);
    CHECK((back.image - image).abs().maxCoeff() < 1e-4);
  }
  CHECK(RadonTransform(9, 9).inverse(Plane::Random(24, 24), {.max_iterations = 1}).status ==
        Status::iteration_limit);
  CHECK_INPUT_ERROR(RadonTransform(9, 9).apply(Plane::Zero(9, 8)), "9x9");
}

TEST_CASE(
    "translated and scaled copies give a translated and scaled copy, and a corner its own grid") {
  const RadonBarycenters copies({grid_of(blobs(200, 150, 30, 30, 5)),
                                 grid_of(blobs(200, 150, 150, 40, 12)),
                                 grid_of(blobs(200, 150, 90, 110, 8))});
  const Plane truth = blobs(200, 150, 0.2 * 30 + 0.5 * 150 + 0.3 * 90,
                            0.2 * 30 + 0.5 * 40 + 0.3 * 110, 0.2 * 5 + 0.5 * 12 + 0.3 * 8);
  CHECK((copies.solve(Vector{{2, 5, 3}}).masses - truth).abs().sum() < 0.02);
  CHECK((copies.solve(Vector{{2, 5, 3}}, {.rough = true}).masses - truth).abs().sum() < 0.05);

  Plane spike = Plane::Zero(40, 40);
  spike(3, 30) = 1;
  const RadonBarycenters sharp({grid_of(spike), grid_of(spike.transpose())});
  CHECK((sharp.solve(Vector{{1, 0}}).masses - spike).abs().sum() < 0.01);
  CHECK_INPUT_ERROR(RadonBarycenters({grid_of(spike), grid_of(truth)}), "one shape");
}
