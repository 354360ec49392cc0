#include "ot/fluid/fluid.hpp"

#include <doctest/doctest.h>

#include "ot/discrete/exact.hpp"
#include "support/errors.hpp"

using namespace ot;
using doctest::Approx;

namespace {

struct Bump {
  double y, x, width, height = 1;
};

Grid bumps(std::size_t rows, std::size_t columns, const std::vector<Bump>& all, double floor = 0) {
  Grid grid{{rows, columns}};
  for (std::size_t y = 0; y < rows; ++y) {
    for (std::size_t x = 0; x < columns; ++x) {
      double& value = grid.values.emplace_back(floor);
      for (const Bump& bump : all)
        value += bump.height *
                 std::exp(-std::pow(std::hypot(y - bump.y, x - bump.x) / bump.width, 2) / 2);
    }
  }
  return grid;
}

Vector masses_of(const Grid& grid) {
  return normalized_masses(grid, "grid");
}

}  // namespace

TEST_CASE("on smooth densities the flow costs what the exact solver finds, within 2%") {
  for (const auto& [from, to] :
       {std::pair{bumps(64, 64, {{20, 20, 5}}), bumps(64, 64, {{44, 40, 7}})},
        {bumps(64, 64, {{32, 32, 6}}, 0.01), bumps(64, 64, {{14, 16, 4}, {46, 50, 5, 0.6}}, 0.01)},
        {bumps(64, 64, {{0, 0, 20}}, 0.1), bumps(64, 64, {{50, 30, 12}}, 0.2)},
        {bumps(37, 70, {{10, 10, 5}, {30, 60, 5}}), bumps(37, 70, {{18, 35, 6}})}}) {
    const Fluid flow = fluid_transport(from, to);
    REQUIRE(flow.status == Status::converged);
    CHECK(std::abs(flow.cost / exact(from, to).cost - 1) < 0.02);
    CHECK((masses_of(flow.density(0)) - masses_of(from)).lpNorm<1>() < 1e-6);
    CHECK((masses_of(flow.density(1)) - masses_of(to)).lpNorm<1>() < 1e-6);
  }
}

TEST_CASE("a bump is carried whole, at one velocity") {
  const Fluid flow = fluid_transport(bumps(48, 64, {{16, 18, 4}}), bumps(48, 64, {{32, 42, 4}}));
  for (const double t : {0.01, 0.25, 0.5, 0.9}) {
    const Vector masses = masses_of(flow.density(t));
    CHECK((masses - masses_of(bumps(48, 64, {{16 + 16 * t, 18 + 24 * t, 4}}))).lpNorm<1>() < 0.05);
    const Array velocity = flow.velocity(t);
    const Matrix miss = Matrix::Map(velocity.values.data(), masses.size(), 2).rowwise() -
                        Eigen::RowVector2d(16, 24);
    CHECK(miss.rowwise().norm().dot(masses) < 0.6);
  }
}

TEST_CASE("narrow bumps on a line meet at their weighted mean") {
  std::array ends{bumps(1, 150, {{0, 40, 2}}), bumps(1, 150, {{0, 100, 2}})};
  for (Grid& end : ends) end.shape = {150};
  const Vector masses = masses_of(fluid_transport(ends[0], ends[1]).density(0.7));
  CHECK(std::abs(masses.dot(Vector::LinSpaced(150, 0, 149)) - 82) < 0.1);
}

TEST_CASE("a flow copes with tiny, equal and bad grids, and says when it stops short") {
  const Grid corner{{2, 2}, {1, 0, 0, 0}};
  const Fluid tiny = fluid_transport(corner, {{2, 2}, {0, 0, 0, 1}});
  REQUIRE(tiny.status == Status::converged);
  CHECK(masses_of(tiny.density(0.5)).dot(Vector{{0, 1, 1, 2}}) == Approx(1).epsilon(0.01));
  CHECK(fluid_transport(corner, corner).cost == 0);

  const Fluid stopped = fluid_transport(bumps(30, 30, {{5, 5, 2}}), bumps(30, 30, {{20, 20, 2}}),
                                        {.max_iterations = 2});
  CHECK(stopped.status == Status::iteration_limit);
  CHECK(std::isnan(stopped.cost));
  CHECK_INPUT_ERROR(fluid_transport(corner, {{4}, {1, 1, 1, 1}}), "one shape");
  CHECK_INPUT_ERROR(fluid_transport(corner, {{2, 2}, {0, 0, 0, 0}}), "target");
  CHECK_INPUT_ERROR(fluid_transport(corner, corner, {.steps = 1 << 30}), "limit");
}
