#include "ot/io/image.hpp"
#include "ot/io/mesh.hpp"
#include "ot/io/video.hpp"
#include "screen.hpp"
#include "support/meshes.hpp"
#include "support/surfaces.hpp"

#include "ot/graphics/morph.hpp"

using namespace ot;
using namespace ot::test;

namespace {

Arguments quick(Arguments arguments) {
  arguments.insert(arguments.begin(), {"ot-morph", "--cells", "700", "--detail", "90"});
  return arguments;
}

bool is_coloured(std::span<const float, 4> pixel) {
  return std::ranges::max(pixel.first<3>()) > std::ranges::min(pixel.first<3>()) + 0.12;
}

}  // namespace

TEST_CASE("meshes come out in the first one's units, or where they are with --align none") {
  const Scratch scratch;
  const Mesh ball = moved(sphere_mesh(30), Eigen::Affine3d(Eigen::Translation3d(7, 0, 0)));
  const Mesh ring = moved(torus_mesh(0.4, 30), Eigen::Affine3d(Eigen::Scaling(1000.0)));
  const std::string a = scratch / "ball.obj";
  const std::string b = scratch / "ring.stl";
  io::write_mesh(a, ball);
  io::write_mesh(b, ring);

  report(quick({a, b, "-t", "1", "-o", scratch / "end.ply"}));
  const Mesh end = io::read_mesh(scratch / "end.ply");
  CHECK(genus_of(end) == 1);
  CHECK((end.bounds().center() - Point(7, 0, 0)).norm() < 0.02);
  CHECK(end.bounds().diagonal().norm() == doctest::Approx(std::sqrt(12)).epsilon(0.02));

  report(quick({a, b, "--align", "none", "--frames", "3", "-o", scratch / "all/%02d.obj"}));
  CHECK(hausdorff(ball, io::read_mesh(scratch / "all/01.obj")) < 0.005);
  CHECK(is_closed_manifold(io::read_mesh(scratch / "all/02.obj")));
  CHECK(hausdorff(ring, io::read_mesh(scratch / "all/03.obj")) < 0.005);
  CHECK(!std::filesystem::exists(scratch / "all/04.obj"));

  const std::string picture = scratch / "blank.png";
  io::write_image(picture, Image(8, 8));
  check_refused(quick({a, picture, "--json"}), {"ball.obj", "blank.png"});
  check_refused(quick({picture, picture, "--json"}), {"blank.png", "blank"});
  check_refused(quick({a, b, a, b, "--json"}), {"two or three"});
  check_refused(quick({a, b, "-t", "1.5", "--json"}), {"--time"});
  check_refused(quick({a, b, "--weights", "1,1,1", "--json"}), {"--weights"});
  check_refused(quick({a, b, "-o", a}), {"ball.obj"});
}

TEST_CASE("every view is drawn headless, and a video moves") {
  const Scratch scratch;
  const auto coloured = [&](const std::string& name) {
    const Image image = io::read_image(scratch / name);
    return find_pixels(image, 0, 0, image.width, image.height, is_coloured).count;
  };
  report(quick({"--view", "cells", "-o", scratch / "cells.png"}));
  report(quick({"--view", "cells", "--cut", "0.8", "-o", scratch / "cut.png"}));
  CHECK(coloured("cells.png") > 100'000);
  CHECK(coloured("cut.png") < 0.7 * coloured("cells.png"));

  CHECK(report(quick({"--sample", "three", "--weights", "2,1,1"}))["weights"][0] == 0.5);
  report(quick({"--sample", "flat", "--fps", "2", "--hold", "0", "--duration", "1", "-o",
                scratch / "%d.png"}));
  REQUIRE(io::numbered_files(scratch / "%d.png").size() == 4);
  // The flower covers the middle, and the gap between the letters does not.
  CHECK(luma(io::read_image(scratch / "1.png").at(700, 520)) < 0.9);
  CHECK(luma(io::read_image(scratch / "3.png").at(700, 520)) == 1);
}

TEST_CASE("in the window, time opens the hole, and the knob sets three weights") {
  Screen screen(quick({"-t", "0"}));
  const auto has_hole = [](const Image& image) { return !is_coloured(image.at(535, 285)); };
  CHECK(screen.shows([&](const Image& image) { return !has_hole(image); }));
  screen.drag(600, 764, 1250, 764);
  CHECK(screen.copies("--time 1"));
  CHECK(screen.shows([](const Image& image) {
    const int count = find_pixels(image, 300, 60, 780, 520, is_coloured).count;
    return count > 10'000 && find_pixels(image, 525, 275, 545, 295, is_coloured).count < 100;
  }));
  CHECK(screen.quit() == 0);

  Screen three(quick({"--sample", "three"}));
  CHECK(three.copies("--weights 1,1,1"));
  three.drag(1150, 660, 1150, 580);
  CHECK(three.copies("--weights 1,0,0"));
  CHECK(three.quit() == 0);
}

TEST_CASE("real meshes are met at the ends, and nothing pops" * doctest::skip(no_data())) {
  const std::vector<std::string> names{"spot.obj",  "bob.obj",  "armadillo.obj",   "human_man.obj",
                                       "blub.obj",  "cat.obj",  "bunny.obj",       "elephant.off",
                                       "eight.off", "knot.off", "human_woman.obj", "spot.obj"};
  for (std::size_t k = 0; k < names.size(); k += 2) {
    const std::array meshes{io::read_mesh(test::data("meshes/closed/" + names[k])),
                            io::read_mesh(test::data("meshes/closed/" + names[k + 1]))};
    const MorphShape first{MeshSolid(meshes[0])};
    const MorphShape second{MeshSolid(meshes[1])};
    const std::vector shapes{first, aligned(second, first, Alignment::size)};
    const auto matching = std::make_shared<CellMatching>(match_shapes(shapes, {.cells = 1000}));
    for (const int end : {0, 1}) {
      INFO(names[k + end]);
      const Mesh surface = Morph({first, second}, matching).at(Vector::Unit(2, end)).surface();
      CHECK(hausdorff(meshes[end], surface) < 0.01);
      const Morph morph(shapes, matching);
      const Mesh soon = morph.at(0.98 * Vector::Unit(2, end) + Vector::Constant(2, 0.01)).surface();
      CHECK(hausdorff(morph.at(Vector::Unit(2, end)).surface(), soon) < 0.01);
    }
  }
}

TEST_CASE("imperfect meshes give closed surfaces" * doctest::skip(no_data())) {
  const Scratch scratch;
  for (const auto& [a, b] : {std::pair{"branches.ply", "bunny_scan.obj"},
                             {"elephant_with_holes.off", "hand_open.obj"},
                             {"sphere_with_hole.stl", "spider.stl"},
                             {"spot_quads.obj", "wuson.ply"}}) {
    const std::filesystem::path folder = data("meshes/dirty");
    report(quick({folder / a, folder / b, "-t", "0.4", "-o", scratch / "out.ply"}));
    const Mesh mesh = io::read_mesh(scratch / "out.ply");
    CHECK(is_closed_manifold(mesh));
    CHECK(volume_of(mesh) > 0);
  }
}
