#include "ot/sliced/sliced.hpp"

#include <doctest/doctest.h>
#include <oneapi/tbb/global_control.h>

#include <set>

#include "ot/discrete/exact.hpp"
#include "ot/sliced/partial.hpp"
#include "support/errors.hpp"
#include "support/random.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

namespace {

/// By the exact solver, with a source of no cost for the targets that are left over.
double partial_by_simplex(const Vector& sources, const Vector& targets) {
  const Index count = sources.size();
  Matrix costs = Matrix::Zero(count + 1, targets.size());
  costs.topRows(count) =
      (sources.replicate(1, targets.size()).rowwise() - targets.transpose()).cwiseAbs2();
  Vector masses = Vector::Ones(count + 1);
  masses[count] = static_cast<double>(targets.size() - count);
  return exact_matrix(costs, masses).cost * static_cast<double>(targets.size()) /
         static_cast<double>(count);
}

}  // namespace

TEST_CASE("the sliced cost is the mean of exact costs, with masses and unequal counts") {
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const int dimension = up_to(random, 6);
    std::array<Cloud, 2> clouds;
    for (Cloud& cloud : clouds) {
      cloud.points = uniform(random, trial % 5 == 0 ? 20 : up_to(random, 40), dimension);
      if (up_to(random, 2) == 1)
        cloud.masses = (uniform(random, cloud.points.rows(), 1).array() - 0.2).max(0);
      if (cloud.masses.size() > 0) cloud.masses[0] += 0.1;
    }
    double expected = 0;
    const Matrix directions = slice_directions(7, dimension, trial);
    for (const auto& direction : directions.rowwise()) {
      expected += exact(Cloud{clouds[0].points * direction.transpose(), clouds[0].masses},
                        Cloud{clouds[1].points * direction.transpose(), clouds[1].masses})
                      .cost /
                  7;
    }
    CHECK(sliced_cost(clouds[0], clouds[1], {.directions = 7, .seed = 1U * trial}).cost ==
          Approx(expected).epsilon(1e-12));
  }
}

TEST_CASE("sliced transport has the known answers") {
  Random random(2);
  Vector line = Vector::LinSpaced(46'341, 0, 46'340);
  const Cloud whole{line};
  std::shuffle(line.begin(), line.end(), random);
  CHECK(sliced_cost(whole, {line.array() + 0.5}).cost == Approx(0.25).epsilon(1e-12));
  const auto bins = [](int count) {
    return Cloud{(Vector::LinSpaced(count, 0, count - 1).array() + 0.5) / count};
  };
  CHECK(std::abs(sliced_cost(bins(5), bins(960)).cost - 0.00333324291) < 1e-11);

  for (const int copies : {1, 1000}) {
    const Cloud same{Matrix::Constant(copies, 3, 0.3)};
    CHECK(sliced_cost(same, {same.points.topRows(1)}).cost < 1e-30);
    CHECK((sliced_match_binned(same, same).points - same.points).norm() < 1e-9);
  }
  const Cloud cloud{uniform(random, 500, 3).array() + 1e6};
  CHECK(
      sliced_cost(cloud, {cloud.points.rowwise() + Eigen::RowVector3d(1, 2, 2)}, {.directions = 6})
          .cost == Approx(3).epsilon(1e-9));

  // Large clouds are sorted by rounded places, unless their difference would be lost.
  const Cloud large{uniform(random, 20'000, 2)};
  for (const double shift : {1e-9, 0.1})
    CHECK(sliced_cost(large, {large.points.array() + shift}, {.directions = 4}).cost /
              (shift * shift) ==
          Approx(1).epsilon(1e-7));

  // Places that differ only in the bits that a sort key leaves out.
  const Vector close = 1 + 1e-13 * uniform(random, 3000, 1).array();
  CHECK(partial_assignment(close, close.reverse()).cost == 0);
}

TEST_CASE("matching spreads the source as the target, by sorting or by bins, at any thread count") {
  Random random(3);
  const Cloud source{uniform(random, 3000, 3), uniform(random, 3000, 1)};
  Cloud target{uniform(random, 2000, 3).array().square()};
  target.points.topRows(700).array() += 1;
  const double before = sliced_cost(source, target).cost;
  for (const auto match : {sliced_match, sliced_match_binned}) {
    const Matrix moved = match(source, target, {.directions = 150}).points;
    CHECK(sliced_cost({moved, source.masses}, target, {.seed = 9}).cost < 1e-3 * before);
    const double effort =
        (moved - source.points).rowwise().squaredNorm().dot(source.masses) / source.masses.sum();
    CHECK(effort < 1.1 * exact(source, target).cost);
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 1);
    CHECK(match(source, target, {.directions = 150}).points == moved);
  }
}

TEST_CASE("the sliced barycenter of moved and scaled copies is a moved and scaled copy") {
  Random random(4);
  for (const int dimension : {1, 2, 3}) {
    const Matrix shape = uniform(random, 1500, dimension).array().square();
    const std::vector<Cloud> clouds{{shape.array() + 40},
                                    {3 * shape.colwise().reverse().array() + 100}};
    const Matrix found = sliced_barycenter(clouds, Vector{{0.3, 0.7}}).points;
    CHECK(sliced_cost({found}, {2.4 * shape.array() + 82}).cost < 1e-6);
  }
  // Of unlike clouds, it is better than any of them, and than their union.
  const std::vector<Cloud> clouds{{uniform(random, 900, 2)},
                                  {uniform(random, 500, 2) * Matrix{{2, 2}, {0, 0.1}}},
                                  {uniform(random, 700, 2).array().round()}};
  const auto energy = [&](const Cloud& cloud) {
    double sum = 0;
    for (const Cloud& other : clouds) sum += sliced_cost(cloud, other).cost;
    return sum;
  };
  const double reached = energy({sliced_barycenter(clouds).points});
  CHECK(reached < 1.003 * energy({sliced_barycenter(clouds, {}, {.iterations = 1000}).points}));
  for (const Cloud& cloud : clouds) CHECK(reached < 0.7 * energy(cloud));
  CHECK(sliced_barycenter(clouds, {}, {.points = 10}).points.rows() == 10);
}

TEST_CASE("partial assignments cost what the exact solver finds, also with many ties") {
  Random random(5);
  for (int trial = 0; trial < 3000; ++trial) {
    const int count = up_to(random, trial % 50 == 0 ? 200 : 12);
    Vector sources = uniform(random, count, 1).array().pow(up_to(random, 3)) * up_to(random, 3);
    Vector targets =
        uniform(random, count + up_to(random, 2 * count) - 1, 1).array().pow(up_to(random, 4)) *
        up_to(random, 3);
    if (trial % 3 > 0) targets = (targets * up_to(random, 6)).array().round();
    if (trial % 3 > 1) sources = (sources * up_to(random, 8)).array().round() / 2;
    const PartialAssignment found = partial_assignment(sources, targets);
    CAPTURE(trial);
    CHECK(std::ssize(std::set(found.targets.begin(), found.targets.end())) == count);
    CHECK(found.cost == Approx(partial_by_simplex(sources, targets)).epsilon(1e-11));
  }
}

TEST_CASE("sliced partial transport ignores the targets that it does not need") {
  Random random(6);
  const Cloud source{uniform(random, 600, 3)};
  Cloud target{Matrix(1000, 3)};
  target.points << source.points.array() + 0.2, uniform(random, 400, 3).array() + 30;
  CHECK(sliced_cost(source, target, {.directions = 99, .partial = true}).cost <= 0.04 + 1e-12);
  CHECK(sliced_match(source, target, {.partial = true}).points.maxCoeff() < 1.5);
  CHECK(sliced_match(source, target).points.maxCoeff() > 20);

  CHECK_INPUT_ERROR(sliced_cost(target, source, {.partial = true}), "only 600 targets");
  CHECK_INPUT_ERROR(partial_assignment(Vector{{1, NAN}}, Vector{{1, 2, 3}}), "source");
  CHECK_INPUT_ERROR(sliced_cost(source, {Matrix::Zero(2, 2)}), "2");
  CHECK_INPUT_ERROR(sliced_cost({source.points, -Vector::Ones(600)}, target), "negative");
  const std::stop_source stop;
  stop.request_stop();
  CHECK(sliced_cost(source, target, {.progress = {stop.get_token()}}).status == Status::cancelled);
}
