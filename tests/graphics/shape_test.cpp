#include "ot/entropic/barycenter.hpp"
#include "ot/graphics/shape_completion.hpp"
#include "support/errors.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

namespace {

constexpr std::size_t side = 32;

/// Of a function on [−1, 1]³, moved by `offset` cells in a grid that is larger by as many.
template <class Value>
Array grid_of(const Value& value, int offset = 0) {
  Array grid{std::vector<std::size_t>(3, side + offset)};
  Lattice{Cell::Constant(static_cast<int>(side) + offset),
          Point::Constant((0.5 - offset) * 2 / side - 1), 2.0 / side}
      .for_each([&, step = 2.0 / side](const Cell& cell, Index) {
        grid.values.push_back(value(Point((cell.cast<double>() + 0.5 - offset) * step - 1)));
      });
  return grid;
}

struct KnownBarycenter {
  KnownBarycenter() {
    for (const Array& grid :
         {grid_of([](const Point& p) { return p.norm() < 0.6; }), grid_of([](const Point& p) {
            return (p.array().abs() < Eigen::Array3d(0.7, 0.25, 0.45)).all();
          }),
          grid_of([](const Point& p) {
            return std::hypot(std::hypot(p.x(), p.z()) - 0.55, p.y()) < 0.2;
          }),
          grid_of([](const Point& p) {
            return std::hypot(p.x(), p.z()) < 0.35 * (1 - p.y()) && std::abs(p.y()) < 0.7;
          })}) {
      shapes.emplace_back(grid);
      masses.emplace_back(Eigen::Map<const Vector>(grid.values.data(), std::ssize(grid.values)));
    }
  }

  [[nodiscard]] Shape blend(const Vector& weights, int offset) const {
    const Voxels density{
        {Cell::Constant(side), Point::Constant(1.0 / side - 1), 2.0 / side},
        barycenter(GridSupport{{side, side, side}}, masses, weights).masses.cast<float>()};
    return Shape(grid_of([&](const Point& p) { return density.at(p); }, offset));
  }

  std::vector<Shape> shapes;
  std::vector<Vector> masses;
};

std::vector<Shape> tables() {
  // Each in a unit and a place of its own.
  return {
      Shape(table_mesh(1, 1, 1)),
      Shape(moved(table_mesh(2, 0.6, 1), Eigen::Translation3d(7, 0, 0) * Eigen::Scaling(100.0))),
      Shape(moved(table_mesh(1, 0.6, 1.8), Eigen::Affine3d(Eigen::Scaling(0.01))))};
}

Voxels completed(const Shape& damaged, const ShapeFit& fit, const Density& density,
                 const Lattice& lattice) {
  const Observation observation{damaged.voxelize(lattice), fit.region.coverage(lattice)};
  return complete(observation, solid_of(density, fit.pose, observation));
}

}  // namespace

TEST_CASE("cuts take the share that is asked for") {
  const Shape ball(sphere_mesh(24));
  const Lattice lattice = ball.lattice(1e5);
  for (const Cut& cut : {plane_cut(ball, {0, 1, 0}, 0.3), plane_cut(ball, {1, -2, 3}, 0.3),
                         ball_cut(ball, {1, 0, 0}, 0.3)}) {
    CHECK(ball.within({{cut}}).voxelize(lattice).values.sum() /
              ball.voxelize(lattice).values.sum() ==
          Approx(0.7).epsilon(0.005));
  }
}

TEST_CASE(
    "a known barycenter with 30% cut away gives back its weights, with or without its mask and "
    "pose") {
  const KnownBarycenter known;
  ShapeFamily family(known.shapes);
  Random random(4);
  for (int trial = 0; trial < 3; ++trial) {
    Vector weights = uniform(random, 4, 1).array().square();
    weights /= weights.sum();
    const Point way = uniform(random, 3, 1).array() - 0.5;
    for (const int offset : {0, 5}) {
      INFO(trial, " ", offset);
      const Shape whole = known.blend(weights, offset);
      const Region region{
          {trial < 2 ? plane_cut(whole, way, 0.3)
                     : ball_cut(whole, whole.bounds().center() + 10 * way.normalized(), 0.3)}};
      const ShapeFit fit =
          family.fit(whole.within(region), offset == 0 ? FitOptions{region, Pose{}} : FitOptions{});
      REQUIRE(fit.status == Status::converged);
      CHECK((fit.weights - weights).cwiseAbs().maxCoeff() < 0.05);
      CHECK(fit.pose.scale == Approx(1).epsilon(0.015));
      CHECK((fit.pose(Point::Constant(16)) - Point::Constant(16 + offset)).norm() < 0.5);
    }
  }
}

TEST_CASE("a table in between is completed better than by a linear blend or the nearest table") {
  ShapeFamily family(tables(), {.resolution = 56});
  const Mesh mesh =
      moved(table_mesh(1.4, 0.7, 1.2), Eigen::Translation3d(1000, -50, 3) * Eigen::Scaling(25.0));
  const Shape whole(mesh);
  const Region region{{plane_cut(whole, {1, 0.1, 0.6}, 0.3)}};
  const Shape damaged = whole.within(region);
  for (const bool told : {true, false}) {
    const ShapeFit fit = family.fit(damaged, told ? FitOptions{region} : FitOptions{});
    const Density density = family.barycenter(fit.weights, Detail::full);
    const Lattice lattice = completion_lattice(damaged, density, fit.pose, Detail::full);
    const auto overlap = [&](const Voxels& solid) {
      return missing_overlap(solid, whole.voxelize(lattice), region.coverage(lattice));
    };
    const Voxels ours = completed(damaged, fit, density, lattice);
    CHECK(overlap(ours) > 0.75);
    for (const ShapeFit& other :
         {family.fit_linear(damaged, fit, {}), family.fit_nearest(damaged, fit, true)}) {
      CHECK(overlap(ours) >
            0.1 + overlap(completed(damaged, other,
                                    family.linear_blend(other.weights, Detail::full), lattice)));
    }
    CHECK((ours.values >= damaged.voxelize(lattice).values).all());
    const Mesh surface = isosurface(ours);
    CHECK(is_closed_manifold(surface));
    CHECK(genus_of(surface) == 0);
    CHECK((surface.bounds().max() - mesh.bounds().max()).norm() < 2 * lattice.step);
  }
}

TEST_CASE("a missing corner or middle is found, and a shape may fill its grid") {
  const auto egg = [](const Point& p) {
    return (p.array() / Eigen::Array3d(0.8, 0.6, 0.5)).matrix().norm() < 1;
  };
  const auto all = [](const Point&) { return true; };
  using Test = std::function<bool(const Point&)>;
  for (const auto& [whole, missing] : std::vector<std::pair<Test, Test>>{
           {egg, [](const Point& p) { return p.minCoeff() > 0; }},
           {egg, [](const Point& p) { return std::abs(p.x()) < 0.2; }},
           {all, [](const Point& p) { return p.y() > 0.2; }}}) {
    const Shape original(grid_of(whole));
    const Shape damaged(grid_of([&, &whole = whole, &missing = missing](const Point& p) {
      return whole(p) && !missing(p);
    }));
    ShapeFamily family({original});
    const ShapeFit fit = family.fit(damaged);
    const Lattice& lattice = *original.grid();
    const Voxels result = completed(damaged, fit, family.barycenter({}, Detail::full), lattice);
    CHECK(missing_overlap(result, original.voxelize(lattice), damaged.voxelize(lattice)) > 0.9);
  }
}

TEST_CASE("a box that is open at one end grows there, and not through its wall") {
  ShapeFamily family({Shape(box_mesh({0, 0, 0}, {2, 1.5, 1.3}))}, {.resolution = 32});
  for (const int end : {0, 1}) {
    Mesh open = box_mesh({0, 0, 0}, {1.2, 1.5, 1.3});
    open.triangles.erase(open.triangles.begin() + 8 + 2 * end,
                         open.triangles.begin() + 10 + 2 * end);
    CHECK(std::abs(family.fit(Shape(open)).pose.shift.x() - (end == 0 ? 0.2 : 1)) < 0.05);
  }
}

TEST_CASE("a whole member is recognised, and nothing is taken to be missing") {
  ShapeFamily family(tables(), {.resolution = 48});
  const ShapeFit fit = family.fit(tables()[1]);
  CHECK(fit.weights[1] > 0.97);
  CHECK(fit.pose.scale == Approx(200).epsilon(0.02));
  CHECK(fit.region.is_everything());
}

TEST_CASE("bad shapes and options are refused, and a fit can be cancelled") {
  CHECK_INPUT_ERROR(Shape(Array{{2, 2}, {1, 1, 1, 1}}), "3 dimensions");
  CHECK_INPUT_ERROR(Shape(grid_of([](const Point&) { return 0; })), "the grid");
  CHECK_INPUT_ERROR(Shape(grid_of([](const Point& p) { return p.x(); })), "negative");
  CHECK_INPUT_ERROR(Shape(grid_of([](const Point& p) { return p.x() > 0.95; })), "flat");
  CHECK_INPUT_ERROR(ShapeFamily({}), "at least one");
  CHECK_INPUT_ERROR(ShapeFamily(tables(), {.resolution = 400, .memory_limit = 4e9}), "would fit");
  ShapeFamily family(tables(), {.resolution = 32});
  CHECK_INPUT_ERROR(family.fit(tables()[0], {.region = Region{{{{0, -9, 0}}}}}), "nothing");
  CHECK_INPUT_ERROR(family.fit(tables()[1], {.pose = Pose{}}), "not where");
  const std::stop_source stop;
  stop.request_stop();
  CHECK(family.fit(tables()[0], {.progress = {stop.get_token()}}).status == Status::cancelled);
  CHECK(family.barycenter({}, Detail::full, {stop.get_token()}).status == Status::cancelled);
}
