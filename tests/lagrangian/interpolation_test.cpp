#include <oneapi/tbb/task_arena.h>

#include <numbers>

#include "ot/graphics/control.hpp"
#include "ot/lagrangian/grid_interpolation.hpp"
#include "support/errors.hpp"
#include "support/random.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;
using std::numbers::pi;

namespace {

Sites line(int count) {
  return Sites(Vector::LinSpaced(count, 0, count - 1));
}

Vector bump(const Sites& sites, const Eigen::RowVectorXd& centre, double width) {
  return (-(sites.points().rowwise() - centre).rowwise().squaredNorm() / (2 * width * width))
      .array()
      .exp();
}

Vector bump(const Sites& sites, double centre, double width) {
  return bump(sites, Eigen::RowVectorXd::Constant(1, centre), width);
}

Sites globe(int count) {
  Matrix points(count, 3);
  for (int k = 0; k < count; ++k) {
    const double z = 1 - (2 * k + 1.0) / count;
    const double turn = 2 * pi * std::numbers::phi * k;
    points.row(k) << std::sqrt(1 - z * z) * std::cos(turn), std::sqrt(1 - z * z) * std::sin(turn),
        z;
  }
  return Sites(points, Space::sphere, Vector::Constant(count, 4 * pi / count));
}

double distance(const Vector& values, const Vector& truth) {
  return (values - truth).lpNorm<1>() / truth.lpNorm<1>();
}

}  // namespace

TEST_CASE("a particle is a Gaussian of integral 1, in any dimension and on the sphere") {
  for (const int dimension : {1, 2, 3, 4, 5}) {
    const int count = static_cast<int>(std::pow(9, dimension));
    const Matrix points = Matrix::NullaryExpr(count, dimension, [](Index i, Index k) {
      return i / static_cast<Index>(std::pow(9, k)) % 9;
    });
    const Sites sites(points);
    const Eigen::RowVectorXd centre = Eigen::RowVectorXd::Constant(dimension, 4.2);
    const Vector values = sites.sum({centre, Vector::Constant(1, 1.1), Vector::Constant(1, 3)});
    CHECK(values.sum() == Approx(3).epsilon(0.003));
    CHECK((values / values.maxCoeff() -
           bump(sites, centre, 1.1) / bump(sites, centre, 1.1).maxCoeff())
              .cwiseAbs()
              .maxCoeff() < 0.006);
  }
  const Sites sphere = globe(5000);
  for (const double width : {0.08, 0.5, 2.0}) {
    CHECK(sphere.sum({Matrix{{0.6, 0, 0.8}}, Vector::Constant(1, width), Vector::Ones(1)})
              .dot(sphere.volumes()) == Approx(1).epsilon(0.015));
  }
}

TEST_CASE("the fitted masses meet the conditions of non-negative least squares") {
  Random random(1);
  const Sites sites(uniform(random, 300, 2));
  const Vector values = (uniform(random, 300, 1).array() - 0.3).max(0);
  const Particles fit = fit_particles(sites, values, {}, {.max_particles = 60, .tolerance = 1e-9});
  REQUIRE(fit.masses.size() == 60);
  CHECK(fit.masses.minCoeff() >= 0);
  const Vector residue = values - sites.sum(fit);
  for (Index k = 0; k < 60; ++k) {
    const Vector column =
        sites.sum({fit.centres.row(k), fit.widths.segment(k, 1), Vector::Ones(1)});
    const double pull = column.normalized().dot(residue.normalized());
    CHECK((fit.masses[k] > 0 ? std::abs(pull) : pull) < 2e-3);
  }
}

TEST_CASE("bumps at 40 and 100 of 150 bins meet at 82, and go on past the ends") {
  const Sites sites = line(150);
  const Interpolation moving =
      interpolate({sites, bump(sites, 40, 4)}, {sites, 3 * bump(sites, 100, 4)});
  for (const double t : {-0.25, 0.0, 0.7, 1.0, 1.4}) {
    const Vector values = moving.evaluate(t, sites);
    CHECK(values.dot(sites.points().col(0)) / values.sum() == Approx(40 + 60 * t).epsilon(1e-4));
    CHECK(distance(values, (1 + 2 * t) * bump(sites, 40 + 60 * t, 4)) < 0.025);
  }
  CHECK(moving.flows[0].cost == Approx(3600).epsilon(1e-3));
  CHECK(moving.particles(-2).masses.sum() == Approx(bump(sites, 40, 4).sum() / 4).epsilon(1e-3));
}

TEST_CASE(
    "Figure 2.3: one band is the inverse CDF, and two move a peak and a dip over their offset") {
  const Sites sites = line(400);
  const auto wave = [&](double shift) -> Vector {
    return 1 + 0.8 * (bump(sites, 60 + shift, 14) - bump(sites, 120 + shift, 14)).array();
  };
  const auto middle = [&](int bands) {
    return interpolate({sites, wave(0)}, {sites, wave(220)}, {.bands = bands}).evaluate(0.5, sites);
  };
  CHECK((middle(2) - wave(110)).cwiseAbs().maxCoeff() < 0.01);
  CHECK((middle(3) - wave(110)).cwiseAbs().maxCoeff() < 0.08);

  const auto quantile = [](const Vector& masses, double share) {
    double left = share * masses.sum();
    Index k = 0;
    while (left > masses[k]) left -= masses[k++];
    return static_cast<double>(k) + left / masses[k];
  };
  const Vector plain = middle(1);
  CHECK((plain - wave(110)).cwiseAbs().maxCoeff() > 0.7);
  for (const double share : {0.1, 0.25, 0.5, 0.75, 0.9})
    CHECK(std::abs(quantile(plain, share) -
                   (quantile(wave(0), share) + quantile(wave(220), share)) / 2) < 1);
}

TEST_CASE("on the sphere a cap moves along its great circle, at an even speed") {
  const Sites sites = globe(20000);
  const auto cap = [&](double angle) {
    return bump(sites, Eigen::RowVector3d(std::cos(angle), 0, std::sin(angle)), 0.06);
  };
  const Interpolation moving = interpolate({sites, cap(0)}, {sites, cap(2)});
  for (const double t : {-0.3, 0.25, 0.5}) {
    const Eigen::RowVector3d mean = moving.evaluate(t, sites).transpose() * sites.points();
    CHECK(std::atan2(mean.z(), mean.x()) == Approx(2 * t).epsilon(0.01));
    CHECK(std::abs(mean.normalized().y()) < 0.005);
  }
  CHECK(distance(moving.evaluate(1, sites), cap(2)) < 0.02);
}

TEST_CASE("scattered samples in any unit, at other places on each side") {
  Random random(2);
  for (const double unit : {1e-5, 1e7}) {
    const Sites first(unit * uniform(random, 5000, 2));
    const Sites second(unit * uniform(random, 3000, 2));
    const auto at = [&](const Sites& sites, double x) {
      return bump(sites, unit * Eigen::RowVector2d(x, 0.5), unit * 0.08);
    };
    const Interpolation moving = interpolate({first, at(first, 0.25)}, {second, at(second, 0.75)},
                                             {.particles = {.max_particles = 300}});
    CHECK(distance(moving.evaluate(0.5, first), at(first, 0.5)) < 0.1);
  }
}

TEST_CASE("a part that one side lacks fades in place, and nothing stays nothing") {
  const Sites sites = line(100);
  const Vector values = bump(sites, 30, 5) - bump(sites, 70, 5);
  CHECK(distance(interpolate({sites, values}, {sites, 0 * values}).evaluate(0.5, sites),
                 values / 2) < 0.005);
  CHECK(interpolate({sites, 0 * values}, {sites, 0 * values}, {.bands = 4})
            .evaluate(0.5, sites)
            .isZero());
  const Sites point(Matrix::Ones(1, 3));
  CHECK(interpolate({point, Vector::Ones(1)}, {point, 3 * Vector::Ones(1)}, {.bands = 3})
            .evaluate(0.5, point)[0] == Approx(2));
}

TEST_CASE("arrays of any rank and sign come back exactly at both ends, on any number of threads") {
  Random random(3);
  for (const std::vector<std::size_t>& shape :
       std::vector<std::vector<std::size_t>>{{1}, {2, 2}, {6, 7, 11}, {600, 500}, {3, 4, 1, 5}}) {
    std::array<Array, 2> ends;
    for (Array& end : ends) {
      const Vector values = uniform(
          random,
          static_cast<Index>(std::reduce(shape.begin(), shape.end(), 1UL, std::multiplies())), 1);
      end = {shape, {values.begin(), values.end()}};
      for (double& value : end.values)
        value = value < 0.8 ? 0 : value - (shape.size() == 3 ? 0.9 : 0);
    }
    const GridInterpolationOptions options{
        {.bands = up_to(random, 3), .particles = {.max_particles = 500}}};
    const GridInterpolation moving(ends[0], ends[1], options);
    for (const int end : {0, 1}) {
      CHECK(std::ranges::equal(moving.at(end).values, ends[end].values,
                               [](double a, double b) { return std::abs(a - b) < 1e-12; }));
    }
    const Array alone = tbb::task_arena(1).execute(
        [&] { return GridInterpolation(ends[0], ends[1], options).at(0.4); });
    CHECK(alone.values == moving.at(0.4).values);
  }
}

TEST_CASE("a spike keeps its mass and its sign, also from corner to corner") {
  for (const double height : {1.0, -2.0}) {
    Array from{{33, 33}, std::vector(1089, 0.0)};
    Array to = from;
    from.values.front() = to.values.back() = height;
    const Array middle = GridInterpolation(from, to).at(0.5);
    const Vector shares = Eigen::Map<const Vector>(middle.values.data(), 1089) / height;
    CHECK(shares.minCoeff() >= 0);
    CHECK(shares.sum() == Approx(1));
    CHECK(shares.reshaped(33, 33).block(13, 13, 7, 7).sum() > 0.99);
  }
}

TEST_CASE(
    "most pucks reach the goal in between by the transported values, and few by the blended") {
  for (const auto& [from, to] :
       {std::pair(Course{{0.82, 0.2}, {0.5, 0.3}}, Course{{0.82, 0.8}, {0.5, 0.7}}),
        {Course{{0.9, 0.15}, {0.45, 0.6}}, Course{{0.7, 0.8}, {0.45, 0.3}}}}) {
    const auto arrivals = [](const Array& values, const Course& course) {
      return std::ranges::count(run_pucks(values, course, 50, 1), true, &Trajectory::arrives);
    };
    const Array first = value_function(from);
    Array second = value_function(to);
    CHECK(arrivals(first, from) >= 48);
    const Course between = blend_courses(from, to, 0.5);
    CHECK(arrivals(GridInterpolation(first, second, {{.bands = 3}}).at(0.5), between) > 25);
    std::ranges::transform(second.values, first.values, second.values.begin(), std::plus());
    CHECK(arrivals(second, between) < 15);
  }
}

TEST_CASE("bad functions are refused, and a cancelled interpolation gives no values") {
  const Sites sites = line(10);
  const Vector ones = Vector::Ones(10);
  CHECK_INPUT_ERROR(interpolate({sites, Vector::Ones(9)}, {sites, ones}), "10 finite values");
  CHECK_INPUT_ERROR(interpolate({sites, ones}, {globe(10), ones}), "one space");
  CHECK_INPUT_ERROR(Sites(Matrix::Zero(2, 3), Space::sphere), "directions");
  CHECK_INPUT_ERROR(GridInterpolation({{2}, {1, NAN}}, {{2}, {1, 1}}), "value 1 of the first");
  CHECK_INPUT_ERROR(GridInterpolation({{2}, {1, 1}}, {{2, 1}, {1, 1}}), "dimensions");
  const std::stop_source stop;
  stop.request_stop();
  const Interpolation cancelled =
      interpolate({sites, ones}, {sites, ones}, {.progress = {stop.get_token()}});
  CHECK(cancelled.status == Status::cancelled);
  CHECK_INPUT_ERROR(cancelled.evaluate(0.5, sites), "complete");
}
