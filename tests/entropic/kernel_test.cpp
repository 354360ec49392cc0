#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <array>

#include "entropic/back_end.hpp"
#include "entropic/cloud_ladder.hpp"
#include "entropic/dense_ladder.hpp"
#include "entropic/grid_ladder.hpp"
#include "support/random.hpp"

using namespace ot;
using namespace ot::entropic;
using namespace ot::test;

namespace {

/// The largest error of both products against sums over all pairs, beyond the doubles' own
/// rounding.
double product_error(const Kernel& kernel, const Matrix& costs, double epsilon, const Field& f,
                     const Field& g, Card* card = nullptr) {
  const double steepest = costs.maxCoeff() / epsilon;
  const auto error = [&](const Matrix& rows, const Field& in, const Field& out) {
    double worst = 0;
    for (Index i = 0; i < rows.rows(); ++i) {
      const Field terms = in - rows.row(i).transpose().array() / epsilon;
      const double expected =
          terms.maxCoeff() + std::log((terms - terms.maxCoeff()).max(-700).exp().sum());
      if (!std::isfinite(out[i])) return 1.0;
      worst =
          std::max(worst, std::abs(out[i] - expected) - 1e-14 * (std::abs(expected) + steepest));
    }
    return worst;
  };
  Buffer by_source;
  Buffer by_target;
  kernel.to_sources(Buffer(g, card), by_source);
  kernel.to_targets(Buffer(f, card), by_target);
  return std::max(error(costs, g, by_source.read()), error(costs.transpose(), f, by_target.read()));
}

Cloud cells_of(const Shape& shape) {
  return to_cloud({shape, std::vector<double>(checked_cells(shape, "grid"), 1)});
}

/// Noise of any size, a steep slope, a bowl that splits mass, or mostly empty.
Field any_logs(Random& random, const Matrix& points, double epsilon) {
  Field logs = uniform(random, points.rows(), 1).array() * std::array{1, 30, 3000}[random() % 3];
  const auto kind = random() % 4;
  const Matrix centred = points.rowwise() - points.colwise().mean();
  if (kind == 1) logs += centred.col(0).array() * 60 / epsilon;
  if (kind == 2) logs = centred.rowwise().squaredNorm().array() * 1.3 / epsilon;
  if (kind == 3) logs = (uniform(random, points.rows(), 1).array() < 0.05).select(logs, log_zero);
  logs[up_to(random, static_cast<int>(logs.size())) - 1] = 0;
  return logs;
}

void check_kernels(int seed) {
  CAPTURE(seed);
  Random random(seed);
  const int rank = up_to(random, 3);
  Shape sources;
  Shape targets;
  for (int k = 0; k < rank; ++k) {
    sources.push_back(up_to(random, std::array{400, 45, 11}[rank - 1]));
    targets.push_back(up_to(random, std::array{400, 45, 11}[rank - 1]));
  }
  const double blur = std::array{0.05, 0.3, 0.7, 1.0, 2.0, 3.5, 9.0, 60.0}[seed % 8];
  const double epsilon = 2 * blur * blur;
  const Cloud x = cells_of(sources);
  const Cloud y = cells_of(targets);
  const Matrix costs = cost_matrix(x, y, Cost::sqeuclidean);
  const Field f = any_logs(random, x.points, epsilon);
  const Field g = any_logs(random, y.points, epsilon);
  const GridLadder grid(sources, targets, epsilon, device().claim({sources}));
  const DenseLadder dense(point_costs(x.points, y.points, Cost::sqeuclidean), epsilon);
  for (const Ladder* ladder : std::array<const Ladder*, 2>{&grid, &dense}) {
    CHECK(product_error(*ladder->kernel(0, Precision::single), costs, epsilon, f, g,
                        ladder->card(0)) < 3e-5);
    CHECK(product_error(*ladder->kernel(0, Precision::full), costs, epsilon, f, g,
                        ladder->card(0)) < 1e-11);
  }
  // A table made for one input must notice when it no longer suits the next.
  const std::unique_ptr<Kernel> tabulating = dense.private_kernel(0, Precision::full);
  CHECK(product_error(*tabulating, costs, epsilon, f, g) < 1e-11);
  CHECK(product_error(*tabulating, costs, epsilon, any_logs(random, x.points, epsilon),
                      any_logs(random, y.points, epsilon)) < 1e-11);
}

void check_lattice(int dimension, int count, double epsilon, double tolerance) {
  CAPTURE(epsilon);
  Random random(dimension);
  const Cloud x{uniform(random, count, dimension).array().square() + 1000};
  const Cloud y{uniform(random, count + 302, dimension).array() + 1000.1};
  const std::unique_ptr<Ladder> ladder = lattice_ladder(x.points, y.points, epsilon, tolerance);
  REQUIRE(ladder != nullptr);
  const Matrix costs = cost_matrix(x, y, Cost::sqeuclidean);
  for (int round = 0; round < 3; ++round) {
    CHECK(product_error(*ladder->kernel(0, Precision::full), costs, epsilon,
                        any_logs(random, x.points, epsilon),
                        any_logs(random, y.points, epsilon)) < tolerance / 10);
  }
}

}  // namespace

TEST_CASE("kernels equal the sum over all pairs, at any blur, for any input") {
  for (int seed = 0; seed < 160; ++seed) check_kernels(seed);
}

TEST_CASE("the lattice kernel equals the sum over all pairs, to a part of the tolerance") {
  check_lattice(1, 1501, 1e-4, 1e-11);
  check_lattice(2, 4201, 0.004, 1e-11);
  check_lattice(2, 4201, 0.001, 1e-6);
  check_lattice(3, 4201, 30, 1e-11);
  check_lattice(3, 4201, 0.02, 1e-4);
}

TEST_CASE("every SIMD target is right") {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    CAPTURE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (int seed = 1000; seed < 1016; ++seed) check_kernels(seed);
    check_lattice(1, 1501, 1e-4, 1e-11);
    check_lattice(2, 1501, 0.05, 1e-6);
  }
  hwy::SetSupportedTargetsForTest(0);
}
