#include <algorithm>
#include <cmath>
#include <numbers>

#include "discrete/certify.hpp"
#include "ot/discrete/graph.hpp"
#include "support/errors.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

namespace {

constexpr double inf = std::numeric_limits<double>::infinity();

/// Tilts a line into the plane, where the simplex rather than sorting solves it.
Matrix in_plane(const Matrix& line) {
  return line * Eigen::RowVector2d(0.6, 0.8);
}

Matrix midpoints(int bins) {
  return (Vector::LinSpaced(bins, 0, bins - 1).array() + 0.5) / bins;
}

std::vector<std::pair<int, int>> pairs(const Transport& result) {
  std::vector<std::pair<int, int>> support;
  for (const PlanEntry& entry : result.plan) support.emplace_back(entry.source, entry.target);
  return support;
}

}  // namespace

TEST_CASE("shuffled integers against the same plus a half") {
  for (const int count : {2000, 46341}) {
    Random random(1);
    const Vector line = Vector::LinSpaced(count, 0, count - 1);
    Vector moved = line.array() + 0.5;
    std::shuffle(moved.begin(), moved.end(), random);
    CHECK(exact(Cloud{line}, Cloud{moved}).cost == Approx(0.25).epsilon(1e-12));
    const Eigen::RowVector3d axis(0, 1, 0);
    CHECK(exact(Cloud{line * axis}, Cloud{moved * axis}).cost == Approx(0.25).epsilon(1e-12));
    if (count > 2000) continue;
    CHECK(exact(Cloud{in_plane(line)}, Cloud{in_plane(moved)}).cost == Approx(0.25).epsilon(1e-12));
  }
}

TEST_CASE("a solve cut short says so and gives no answer") {
  Random random(2);
  const Cloud a{uniform(random, 500, 2)};
  const Cloud b{uniform(random, 500, 2)};
  const std::int64_t needed = exact(a, b).iterations;
  CHECK(exact(a, b, Cost::sqeuclidean, {.max_iterations = needed}).status == Status::converged);
  for (const std::int64_t limit : {std::int64_t{0}, needed / 2, needed - 1}) {
    const Transport result = exact(a, b, Cost::sqeuclidean, {.max_iterations = limit});
    CHECK(result.status == Status::iteration_limit);
    CHECK(result.iterations == limit);
    CHECK(std::isnan(result.cost));
    CHECK(result.plan.empty());
  }

  const std::stop_source stop;
  const auto stop_half_way = [&](double fraction, std::string_view) {
    if (fraction > 0.5) stop.request_stop();
  };
  const ExactOptions options{.progress = {stop.get_token(), stop_half_way}};
  CHECK(exact(a, b, Cost::sqeuclidean, options).status == Status::cancelled);
  CHECK(exact_matrix(uniform(random, 9, 9), {}, {}, options).status == Status::cancelled);
}

TEST_CASE("midpoints of 5 and of 960 bins") {
  const Vector a = Vector::Constant(5, 1.0F / 5);
  const Vector b = Vector::Constant(960, 1.0F / 960);
  for (const Transport& result :
       {exact(Cloud{midpoints(5)}, Cloud{midpoints(960)}),
        exact(Cloud{midpoints(5), a}, Cloud{midpoints(960), b}),
        exact(Cloud{in_plane(midpoints(5)), a}, Cloud{in_plane(midpoints(960)), b})}) {
    CHECK(std::abs(result.cost - 0.00333324291) < 1e-11);
    CHECK(result.plan.size() == 960);
  }
}

TEST_CASE("2 by 2 matrices") {
  const Transport anti = exact_matrix(Matrix{{2, 1}, {1, 1}});
  CHECK(anti.cost == 1);
  CHECK(anti.plan == Plan{{0, 1, 0.5}, {1, 0, 0.5}});

  const Matrix swap{{0, 1}, {1, 0}};
  const Vector a{{1, 0}};
  const Vector b{{0, 1}};
  CHECK(exact_matrix(swap, a, b).cost == 1);
  certify(exact_matrix(swap, a, b), swap, a, b);
}

TEST_CASE("forbidden pairs and the scale of costs leave the plan alone") {
  for (const double share_allowed : {0.01, 0.1, 0.7}) {
    Random random(3);
    const Matrix base = uniform(random, 150, 150);
    Matrix draws = uniform(random, 150, 150);
    draws.diagonal().setZero();
    const auto costs = [&](double forbidden) -> Matrix {
      return (draws.array() < share_allowed).select(base, forbidden);
    };
    const Transport reference = exact_matrix(costs(inf));
    certify(reference, costs(inf), {}, {});
    for (const double forbidden : {inf, 1e32, 1e15}) {
      for (const double scale : {1e-12, 1.0, 1e12}) {
        CAPTURE(share_allowed);
        CAPTURE(forbidden);
        CAPTURE(scale);
        const Transport result = exact_matrix(costs(forbidden) * scale);
        CHECK(pairs(result) == pairs(reference));
        CHECK(result.cost / scale == Approx(reference.cost).epsilon(1e-12));
      }
    }
  }
}

TEST_CASE("no plan exists") {
  for (const double no : {inf, 1e32}) {
    CHECK(exact_matrix(Matrix{{no}}).status == Status::infeasible);
    CHECK(exact_matrix(Matrix{{1, no}, {2, no}}).status == Status::infeasible);
    CHECK(exact_matrix(Matrix{{1, no}, {no, 1}}, Vector{{1, 1}}, Vector{{1, 1.000001}}).status ==
          Status::infeasible);
  }
}

TEST_CASE("blocks whose masses agree only up to rounding are feasible") {
  const Vector a{{0.1, 0.2, 0.7}};
  const Vector b{{0.3, 0.7}};
  for (const double no : {inf, 1e20}) {
    const Matrix costs{{1, no}, {2, no}, {no, 3}};
    certify(exact_matrix(costs, a, b), costs, a, b, 3);
  }
  const std::vector<Arc> arcs{{0, 2, 1}, {1, 2, 2}, {3, 4, 3}};
  CHECK(exact_graph(arcs, Vector{{0.1, 0.2, 0, 0.7, 0}}, Vector{{0, 0, 0.3, 0, 0.7}}).cost ==
        Approx(2.6).epsilon(1e-13));
}

TEST_CASE("bad input is refused with its cause and place") {
  const Matrix points{{0, 0}, {1, 1}};
  const double nan = std::nan("");
  CHECK_INPUT_ERROR(exact(Cloud{Matrix{{0, 0}, {nan, 1}}}, Cloud{points}),
                    "source: the point at index 1 has a coordinate that is not a number");
  CHECK_INPUT_ERROR(exact(Cloud{points}, Cloud{points, Vector{{1, -1}}}),
                    "target: the mass at index 1 is negative");
  CHECK_INPUT_ERROR(exact(Cloud{points, Vector{{nan, 1}}}, Cloud{points}),
                    "index 0 is not a number");
  CHECK_INPUT_ERROR(exact(Cloud{points, Vector{{0, 0}}}, Cloud{points}), "total mass is zero");
  CHECK_INPUT_ERROR(exact(Cloud{points, Vector{{1, 1, 1}}}, Cloud{points}),
                    "3 masses for 2 points");
  CHECK_INPUT_ERROR(exact(Cloud{points}, Cloud{Matrix::Ones(2, 3)}), "2 coordinates");
  CHECK_INPUT_ERROR(exact(Cloud{}, Cloud{points}), "no points");
  CHECK_INPUT_ERROR(exact(Cloud{points}, Cloud{points}, Cost::geodesic), "no direction");
  CHECK_INPUT_ERROR(exact(Grid{{2}, {1, 1}}, Grid{{1, 2}, {1, 1}}), "1 dimensions");
  CHECK_INPUT_ERROR(exact_matrix(Matrix{{1, nan}}), "source 0 to target 1 is not a number");
  CHECK_INPUT_ERROR(exact_matrix(Matrix{{1, -inf}}), "below the limit");
  CHECK_INPUT_ERROR(exact(Cloud{Matrix::Zero(max_exact_size + 1, 1)}, Cloud{points}), "limit");
  const Vector one{{1.0}};
  CHECK_INPUT_ERROR(exact_arcs(std::vector<Arc>{{0, 1, 1}}, one, one), "the arc at index 0");
  CHECK_INPUT_ERROR(exact_graph(std::vector<Arc>{{0, 0, -1}}, one, one), "negative length");
}

TEST_CASE("problems full of ties") {
  const Matrix flat = Matrix::Constant(100, 100, 0.9);
  CHECK(exact_matrix(flat).cost == Approx(0.9).epsilon(1e-14));
  CHECK(exact_matrix(flat).plan == exact_matrix(flat).plan);

  const Cloud lattice = to_cloud(Grid{{32, 32}, std::vector<double>(1024, 1)});
  const Cloud moved{lattice.points.rowwise() + Eigen::RowVector2d(0, 1)};
  for (const Cost cost : {Cost::sqeuclidean, Cost::euclidean, Cost::cityblock}) {
    CHECK(exact(lattice, moved, cost).cost == Approx(1).epsilon(1e-13));
    CHECK(exact(lattice, moved, cost).plan == exact(lattice, moved, cost).plan);
  }
}

TEST_CASE("one point, and many copies of one") {
  for (const int copies : {1, 1000}) {
    const Cloud cloud{Eigen::RowVector3d(0.1, 0.2, 0.3).replicate(copies, 1)};
    for (const Cost cost : {Cost::sqeuclidean, Cost::euclidean, Cost::geodesic}) {
      const Transport result = exact(cloud, cloud, cost);
      CHECK(result.cost == 0);
      CHECK(std::ssize(result.plan) == copies);
    }
    CHECK(exact_matrix(Matrix::Zero(copies, copies)).cost == 0);
  }
}

TEST_CASE("the work does not jump with the size") {
  for (const int middle : {4096, 5000}) {
    Random random(4);
    const Matrix x = uniform(random, middle + 1, 2);
    const Matrix y = uniform(random, middle + 1, 2);
    std::vector<std::int64_t> pivots;
    for (const int count : {middle - 1, middle, middle + 1}) {
      pivots.push_back(exact(Cloud{x.topRows(count)}, Cloud{y.topRows(count)}).iterations);
    }
    CHECK(std::ranges::max(pivots) < 1.5 * static_cast<double>(std::ranges::min(pivots)));
  }
}

TEST_CASE("grids that are mostly zero") {
  for (const std::vector<std::size_t>& shape :
       {std::vector<std::size_t>{600, 500}, {6, 7, 11}, {2, 2}}) {
    std::size_t cells = 1;
    double diagonal = 0;
    for (const std::size_t extent : shape) {
      cells *= extent;
      diagonal += std::pow(extent - 1, 2);
    }
    Grid first{shape, std::vector<double>(cells)};
    Grid last = first;
    first.values.front() = last.values.back() = 1;
    const Transport result = exact(first, last);
    CHECK(result.cost == diagonal);
    CHECK(result.source_potentials.allFinite());
    CHECK(result.target_potentials.allFinite());
  }
}

TEST_CASE("a translate costs the square of the shift, however far") {
  Random random(5);
  const Matrix points = uniform(random, 400, 2);
  for (const double distance : {0.1, 10.0, 1e7}) {
    const Transport result = exact(Cloud{points}, Cloud{points.array() + distance});
    CHECK(result.cost == Approx(2 * distance * distance).epsilon(1e-12));
    CHECK(std::ranges::all_of(result.plan, [](PlanEntry e) { return e.source == e.target; }));
  }
}

TEST_CASE("distant groups do not drown the costs within them") {
  for (const int count : {3, 100}) {
    Random random(6);
    const Matrix x = uniform(random, count, 2);
    const Matrix y = uniform(random, count, 2);
    Matrix two_x(2 * count, 2);
    Matrix two_y(2 * count, 2);
    two_x << x, x.array() + 1e6;
    two_y << y, y.array() + 1e6;
    CHECK(std::abs(exact(Cloud{two_x}, Cloud{two_y}).cost - exact(Cloud{x}, Cloud{y}).cost) < 1e-9);
  }
}

TEST_CASE("poles go to the equator, and to each other") {
  const Cloud pole{Matrix{{0, 0, 2}}};
  const Cloud equator{Matrix{{1, 0, 0}, {0, -3, 0}}};
  CHECK(exact(pole, equator, Cost::geodesic).cost == Approx(std::numbers::pi / 2).epsilon(1e-14));
  const Cloud antipode{-pole.points};
  certify(exact(pole, antipode, Cost::sqgeodesic), Matrix{{std::pow(std::numbers::pi, 2)}}, {}, {});
}
