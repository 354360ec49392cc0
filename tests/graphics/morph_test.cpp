#include "ot/graphics/morph.hpp"

#include <doctest/doctest.h>

#include "support/errors.hpp"
#include "support/meshes.hpp"
#include "support/surfaces.hpp"

using namespace ot;
using namespace ot::test;

namespace {

Morph morph_of(const std::vector<MorphShape>& shapes, int cells) {
  return {shapes, std::make_shared<CellMatching>(match_shapes(shapes, {.cells = cells}))};
}

MorphShape shape_of(const Mesh& mesh) {
  return MorphShape(MeshSolid(mesh), 110);
}

Vector at_time(double t) {
  return Vector{{1 - t, t}};
}

/// A black disc of radius 100 on white, with its halves moved by ±d.
Image halves(int d) {
  Image image(400, 240);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const double across = std::abs(x - 199.5) - d;
      const bool inside = across > 0 && std::hypot(across, y - 119.5) < 100;
      std::ranges::fill(image.at(x, y).first<3>(), inside ? 0 : 1);
    }
  }
  return image;
}

}  // namespace

TEST_CASE("a sphere becomes a torus through closed surfaces, the same in both directions") {
  const Mesh sphere = sphere_mesh(40);
  const Mesh torus = torus_mesh(0.4, 40);
  const Morph there = morph_of({shape_of(sphere), shape_of(torus)}, 1500);
  const Morph back = morph_of({there.shapes()[1], there.shapes()[0]}, 1500);
  for (const double t : {0.0, 0.01}) {
    const Mesh start = there.at(at_time(t)).surface();
    const Mesh end = there.at(at_time(1 - t)).surface();
    CHECK(hausdorff(sphere, start) < 0.005);
    CHECK(hausdorff(torus, end) < 0.005);
    CHECK(genus_of(start) == 0);
    CHECK(genus_of(end) == 1);
  }
  for (const double t : {0.1, 0.25, 0.5, 0.8}) {
    CAPTURE(t);
    const Mesh forwards = there.at(at_time(t)).surface();
    CHECK(is_closed_manifold(forwards));
    const double cell_size = std::cbrt(volume_of(forwards) / 1500);
    if (t < 0.2) continue;
    CHECK(genus_of(forwards) == 1);
    CHECK(hausdorff(forwards, back.at(at_time(1 - t)).surface()) *
              forwards.bounds().diagonal().norm() <
          cell_size);
  }
}

TEST_CASE("a shape moves rigidly to a distant translate, where the blend of distances vanishes") {
  const Mesh table = table_mesh(1, 0.8, 0.7);
  const Eigen::Vector3d way(5, 1, -2);
  const Morph morph = morph_of(
      {shape_of(table), shape_of(moved(table, Eigen::Affine3d(Eigen::Translation3d(way))))}, 500);
  CHECK(morph.cost() == doctest::Approx(way.squaredNorm()).epsilon(1e-4));
  const Mesh start = morph.at(at_time(0)).surface();
  for (const double t : {0.3, 0.5}) {
    const MorphStage stage = morph.at(at_time(t));
    const Mesh now = stage.surface();
    CHECK(hausdorff(now, moved(start, Eigen::Affine3d(Eigen::Translation3d(t * way)))) < 0.002);
    CHECK(genus_of(now) == 0);
    const Track track = stage.track(now.vertices[0]);
    CHECK((track.places[1] - track.places[0] - way).norm() < 0.005);
    CHECK(track.tear == 0);
    CHECK(isosurface(morph.blend(at_time(t))).triangles.empty());
  }
}

TEST_CASE("a disc tears along its diameter with a gap of 2td, in both directions") {
  constexpr int d = 60;
  for (const bool reversed : {false, true}) {
    const Morph morph = morph_of(
        {MorphShape(halves(reversed ? d : 0)), MorphShape(halves(reversed ? 0 : d))}, 3000);
    CHECK(morph.cost() == doctest::Approx(d * d).epsilon(0.003));
    for (const double t : {0.25, 0.5, 0.9}) {
      const MorphStage stage = morph.at(at_time(reversed ? 1 - t : t));
      for (const double y : {60, 120, 170}) {
        double gap = 0;
        for (int k = -1000; k < 1000; ++k) {
          const double x = 0.001 * k * (t * d + 30);
          gap += stage.solid().at({200 + x, y, 0}) < 0.5 ? 0.001 * (t * d + 30) : 0;
        }
        // A cell is 3.2 pixels wide.
        CHECK(std::abs(gap - 2 * t * d) < 3.2);
      }
      CHECK(stage.track({200 + t * d + 1, 120, 0}).tear > 0.9);
      CHECK(is_closed_manifold(stage.surface()));
    }
  }
}

TEST_CASE("three boxes in any units blend to the box of their mean sides, and so do their cells") {
  const std::array<Point, 3> sides{{{1, 2, 1}, {3, 1, 1}, {10, 10, 20}}};
  std::vector<MorphShape> shapes;
  shapes.reserve(sides.size());
  for (const Point& side : sides) shapes.push_back(shape_of(box_mesh(-side / 2, side / 2)));
  const Morph morph = morph_of(shapes, 1000);
  const Vector weights{{0.5, 0.4, 0.1}};
  const Point mean = 0.5 * sides[0] + 0.4 * sides[1] + 0.1 * sides[2];
  const Mesh surface = morph.at(weights).surface();
  CHECK(volume_of(surface) == doctest::Approx(mean.prod()).epsilon(0.03));
  CHECK((surface.bounds().sizes() - mean).norm() < 0.02 * mean.norm());
  Box reach;
  for (const MovingCell& cell : morph.cells(1)) {
    for (const Track& vertex : cell.vertices) reach.extend(vertex.places[1]);
  }
  CHECK((reach.sizes() - sides[1]).norm() < 0.05);

  const MorphShape small = aligned(shapes[2], shapes[0], Alignment::size);
  CHECK(small.placed_bounds().diagonal().norm() ==
        doctest::Approx(shapes[0].placed_bounds().diagonal().norm()));
  CHECK(aligned(shapes[2], shapes[0], Alignment::volume).size == shapes[0].size);
}

TEST_CASE("a hairline in a large picture stays in one piece") {
  Image image(1500, 1500);
  for (int k = 0; k < 9000; ++k)
    image.at(750 + static_cast<int>(700 * std::cos(k / 1400.0)),
             750 + static_cast<int>(700 * std::sin(k / 1400.0)))[0] = 1;
  const Mesh ring =
      morph_of({MorphShape(image, 100), MorphShape(halves(0), 100)}, 200).at(at_time(0)).surface();
  CHECK(is_closed_manifold(ring));
  CHECK(genus_of(ring) == 1);
}

TEST_CASE("a figure is found on any ground, and bad shapes are named") {
  Image light = halves(0);
  Image cut_out = light;
  cut_out.has_alpha = true;
  for (std::size_t k = 0; k < light.size(); ++k) {
    cut_out.pixels[4 * k + 3] = 1 - light.pixels[4 * k];
    light.pixels[4 * k] = 0.7F - 0.5F * light.pixels[4 * k];
    light.pixels[4 * k + 1] = light.pixels[4 * k + 2] = 0.3F;
  }
  for (const Image& picture : {halves(0), light, cut_out}) {
    const MorphShape disc(picture, 64);
    CHECK(disc.size == doctest::Approx(100 * std::sqrt(std::numbers::pi)).epsilon(0.003));
    CHECK((disc.centre - Point(200, 120, 0)).norm() < 0.1);
    CHECK(disc.size * disc.distance({0.25, 0, 0}) ==
          doctest::Approx(disc.size / 4 - 100).epsilon(0.02));
  }
  CHECK_INPUT_ERROR(MorphShape(Image(20, 20)), "blank");
  CHECK_INPUT_ERROR(MorphShape(halves(0), 5), "detail");
  CHECK_INPUT_ERROR(morph_of({MorphShape(light, 16), shape_of(sphere_mesh(6))}, 10), "flat figure");
  CHECK_INPUT_ERROR(morph_of({MorphShape(light, 16)}, 10), "two or three");
}
