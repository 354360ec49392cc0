#include "ot/geometry/voxelize.hpp"
#include "support/errors.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

namespace {

const Eigen::Affine3d still = Eigen::Affine3d::Identity();
constexpr double ball_volume = 4 * std::numbers::pi / 3;

Voxels voxels_of(const Mesh& mesh, double step) {
  return MeshSolid(mesh).voxelize(still, Lattice::around(mesh.bounds(), step, 3));
}

double filled(const Voxels& voxels) {
  return voxels.values.cast<double>().sum() * std::pow(voxels.lattice.step, 3);
}

Mesh inside_out(Mesh mesh) {
  for (Mesh::Triangle& corners : mesh.triangles) std::swap(corners[0], corners[1]);
  return mesh;
}

}  // namespace

TEST_CASE("a ball keeps its volume and its radius through voxels and back, in any unit and place") {
  for (const double unit : {1e-6, 1.0, 1e5}) {
    const Point centre = unit * Point(4e5, -7, 0);
    const Mesh ball = moved(sphere_mesh(48), Eigen::Translation3d(centre) * Eigen::Scaling(unit));
    const Voxels voxels = voxels_of(ball, unit / 20);
    CHECK(filled(voxels) / std::pow(unit, 3) == Approx(ball_volume).epsilon(0.005));
    const Mesh surface = isosurface(voxels);
    CHECK(is_closed_manifold(surface));
    CHECK(genus_of(surface) == 0);
    CHECK(volume_of(surface) / std::pow(unit, 3) == Approx(ball_volume).epsilon(0.01));
    double worst = 0;
    for (const Point& vertex : surface.vertices)
      worst = std::max(worst, std::abs((vertex - centre).norm() / unit - 1));
    CHECK(worst < 0.1 / 20);
  }
}

TEST_CASE("the winding number of an open cap is its solid angle, with a short rim or a long one") {
  for (const int bands : {24, 120}) {
    Mesh cap = sphere_mesh(bands);
    cap.triangles.resize(cap.triangles.size() / 2);
    const MeshSolid solid(cap);
    for (const double y : {-2.0, -0.3, 0.2, 0.7, 1.5}) {
      const double disc = (1 - std::abs(y) / std::hypot(y, 1)) / 2;
      const double expected = y < 0 ? disc : (y < 1 ? 1 : 0) - disc;
      CHECK(std::abs(solid.winding({0, y, 0}) - expected) < (bands < 100 ? 0.003 : 0.05));
    }
    CHECK(solid.distance({0, -1, 0}) == Approx(std::sqrt(2)).epsilon(0.005));
    CHECK(filled(voxels_of(cap, 0.04)) == Approx(ball_volume / 2).epsilon(0.03));
  }
}

TEST_CASE("faulty meshes give the solid that was meant") {
  const Mesh ball = sphere_mesh(20);
  const double volume = volume_of(ball);
  Random random(1);
  Mesh soup;
  Mesh holed = ball;
  Mesh mixed = ball;
  for (std::size_t k = 0; k < ball.triangles.size(); ++k) {
    Mesh loose{{}, {{0, 1, 2}}};
    for (const int corner : ball.triangles[k])
      loose.vertices.emplace_back(ball.vertices[corner] + 1e-4 * uniform(random, 3, 1));
    soup = joined(std::move(soup), loose);
    if (random() % 2 == 0) std::swap(mixed.triangles[k][0], mixed.triangles[k][1]);
  }
  std::erase_if(holed.triangles, [&](const auto&) { return random() % 10 == 0; });
  for (const Mesh& mesh :
       {soup, holed, mixed, inside_out(ball), joined(ball, ball), joined(ball, inside_out(ball))})
    CHECK(filled(voxels_of(mesh, 0.05)) == Approx(volume).epsilon(0.015));
}

TEST_CASE("parts that cross or touch are united, even mirrored, and a cavity stays") {
  const Mesh large = box_mesh({0, 0, 0}, {2, 2, 2});
  const Mesh bar = box_mesh({1, 0.5, 0.5}, {3, 1.5, 1.5});
  for (const Mesh& part : {bar, inside_out(bar), box_mesh({2, 0.5, 0.5}, {3, 1.5, 1.5})}) {
    const Voxels voxels = voxels_of(joined(large, part), 0.05);
    CHECK(filled(voxels) == Approx(9).epsilon(0.01));
    CHECK(voxels.at({2, 1, 1}) == 1);
  }
  const Mesh cavity = inside_out(box_mesh({0.5, 0.5, 0.5}, {1.5, 1.5, 1.5}));
  CHECK(filled(voxels_of(joined(large, cavity), 0.05)) == Approx(7).epsilon(0.01));
}

TEST_CASE("rods and sheets far thinner than a cell stay in one piece") {
  Random random(2);
  for (int trial = 0; trial < 12; ++trial) {
    const Eigen::Affine3d turn(
        Eigen::Quaterniond(Eigen::Vector4d(uniform(random, 4, 1).array() - 0.5)).normalized());
    const double thickness = 0.005 + 0.012 * trial;
    for (const double width : {thickness, 1.0}) {
      const Mesh thin = moved(box_mesh({0, 0, 0}, {2, width, thickness}), turn);
      const Voxels voxels = voxels_of(thin, 0.1);
      const Mesh surface = isosurface(voxels);
      CHECK(std::ssize(surface.vertices) - std::ssize(surface.triangles) / 2 <= 2);
      CHECK((surface.bounds().sizes() - thin.bounds().sizes()).cwiseAbs().maxCoeff() < 0.25);
    }
  }
}

TEST_CASE("a sheet stays joined to the block that it sticks out of") {
  for (const double angle : {0.0, 0.3, 0.8}) {
    const Mesh flag =
        joined(box_mesh({0, 0, 0}, {1, 1, 1}), box_mesh({0.9, 0.2, 0.48}, {2, 0.8, 0.481}));
    const Eigen::Affine3d turn(Eigen::AngleAxisd(angle, Point(2, 1, 2) / 3));
    CHECK(genus_of(isosurface(voxels_of(moved(flag, turn), 0.06))) == 0);
  }
}

TEST_CASE("the surface of any values is closed and manifold") {
  Random random(3);
  for (int trial = 0; trial < 30; ++trial) {
    const Lattice lattice{{up_to(random, 9), up_to(random, 9), 1 + up_to(random, 9)}};
    Voxels noise{lattice, uniform(random, lattice.count(), 1).cast<float>().array()};
    noise.values[0] = 1;
    if (trial % 2 == 0) noise.values = (2 * noise.values).round() / 2;
    const Mesh surface = isosurface(noise, 0.5F, 0);
    CHECK(is_closed_manifold(surface));
    CHECK(volume_of(surface) > 0);
  }
  CHECK(isosurface({{{2, 2, 2}}, Eigen::ArrayXf::Zero(8)}).triangles.empty());
}

TEST_CASE("resampling keeps volume and place, and a quarter turn is exact") {
  const Voxels voxels = voxels_of(box_mesh({0, 0, 0}, {1, 2, 3}), 0.05);
  for (const double angle : {0.0, 0.4}) {
    const Eigen::Affine3d placement = Eigen::AngleAxisd(angle, Point::UnitY()) *
                                      Eigen::Translation3d(5, 0, 1) * Eigen::Scaling(2.0);
    for (const double step : {0.07, 0.4}) {
      const Lattice lattice =
          Lattice::around(voxels.lattice.bounds().transformed(placement), step, 2);
      const Voxels result = resample(voxels, placement, lattice);
      CHECK(filled(result) == Approx(48).epsilon(0.01));
      CHECK((result.bounds(0.5F).center() - placement * Point(0.5, 1, 1.5)).norm() < step);
    }
  }
  const Eigen::Affine3d quarter(Eigen::AngleAxisd(std::numbers::pi / 2, Point::UnitX()));
  const Lattice turned = Lattice::around(voxels.lattice.bounds().transformed(quarter), 0.05, 0);
  const Voxels back =
      resample(resample(voxels, quarter, turned), quarter.inverse(), voxels.lattice);
  CHECK((back.values - voxels.values).abs().maxCoeff() < 1e-5);
}

TEST_CASE("empty, flat and broken meshes are refused") {
  CHECK_INPUT_ERROR(MeshSolid(Mesh{}), "empty");
  const Eigen::Affine3d squash =
      Eigen::AngleAxisd(1, Point(1, 2, 2) / 3) * Eigen::Affine3d(Eigen::Scaling(1.0, 0.0, 1.0));
  CHECK_INPUT_ERROR(MeshSolid(moved(sphere_mesh(8), squash)), "flat");
  Mesh broken = sphere_mesh(8);
  broken.vertices[40].x() = NAN;
  CHECK_INPUT_ERROR(MeshSolid(broken), "not finite");
  broken.triangles[0][0] = 9999;
  CHECK_INPUT_ERROR(MeshSolid(broken), "not there");
}
