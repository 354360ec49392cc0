#include "gui/screen.hpp"
#include "ot/io/array.hpp"
#include "ot/io/image.hpp"
#include "ot/io/mesh.hpp"
#include "support/meshes.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;
namespace fs = std::filesystem;

namespace {

constexpr double table_volume = 1.4 * 1.2 * 0.12 + 4 * 0.24 * 0.24 * 0.7;

struct Tables {
  Tables() {
    fs::create_directory(folder);
    io::write_mesh(scratch / "tables/high.obj", table_mesh(1, 1, 1));
    io::write_mesh(scratch / "tables/long.STL",
                   moved(table_mesh(2, 0.6, 1), Eigen::Affine3d(Eigen::Scaling(100.0))));
    io::write_mesh(scratch / "tables/wide.ply", table_mesh(1, 0.6, 1.8));
  }

  [[nodiscard]] std::string save(const char* name, const Mesh& mesh) const {
    io::write_mesh(scratch / name, mesh);
    return scratch / name;
  }

  Scratch scratch;
  std::string folder = scratch / "tables";
  std::string out = scratch / "out.ply";
  Mesh whole = table_mesh(1.4, 0.7, 1.2);
};

Array block(int x, int y, int z, int up_to_x = 99) {
  Array grid{{28, 24, 20}};
  for (int k = 0; k < 28 * 24 * 20; ++k) {
    const Eigen::Array3d from_centre(std::floor(k / 480.0) - 13.5, k / 20 % 24 - 11.5,
                                     k % 20 - 9.5);
    grid.values.push_back(
        (from_centre.abs() < Eigen::Array3d(x, y, z)).all() && k / 480 < up_to_x ? 1 : 0);
  }
  return grid;
}

bool orange(std::span<const float, 4> pixel) {
  return pixel[0] > pixel[2] + 0.25;
}

}  // namespace

TEST_CASE("a table that lacks a leg gets it back, in its own coordinates and with z up") {
  Tables tables;
  const Eigen::Affine3d placement = Eigen::Translation3d(500, 0, -20) *
                                    Eigen::AngleAxisd(std::numbers::pi / 2, Point::UnitX()) *
                                    Eigen::Scaling(40.0);
  Mesh damaged = moved(tables.whole, placement);
  damaged.triangles.resize(damaged.triangles.size() - 12);
  const auto result = report({"ot-shape", tables.save("scan.off", damaged), tables.folder, "--up",
                              "z", "--resolution", "56", "-o", tables.out});
  CHECK(result["weights"].size() == 3);
  const Mesh mesh = io::read_mesh(tables.out);
  CHECK(is_closed_manifold(mesh));
  CHECK((mesh.bounds().min() - damaged.bounds().min()).norm() < 2);
  const Point foot = placement * Point(-0.6, 0.05, -0.5);
  CHECK(std::ranges::any_of(mesh.vertices,
                            [&](const Point& vertex) { return (vertex - foot).norm() < 4; }));
  CHECK(volume_of(mesh) == Approx(table_volume * 40 * 40 * 40).epsilon(0.04));
}

TEST_CASE("voxels come back on their own cells, and those observed are untouched") {
  const Scratch scratch;
  const auto save = [&](const char* name, const Array& grid) {
    io::write_array(scratch / name, grid);
    return (scratch / name).string();
  };
  const Arguments command{"ot-shape",
                          save("part.npy", block(8, 6, 5, 17)),
                          save("a.npy", block(11, 4, 5)),
                          save("b.npy", block(5, 8, 5)),
                          "-o",
                          scratch / "out.npy"};
  Arguments masked = command;
  masked.insert(masked.end(), {"--mask", save("mask.npy", block(99, 99, 99, 17))});
  CHECK(report(masked)["weights"][0].get<double>() == Approx(0.5).epsilon(0.05).scale(0.5));
  const Array result = io::read_array(scratch / "out.npy");
  const Array truth = block(8, 6, 5);
  REQUIRE(result.shape == truth.shape);
  CHECK(std::equal(truth.values.begin(), truth.values.begin() + 17 * 480, result.values.begin()));
  int wrong = 0;
  for (std::size_t k = 0; k < truth.values.size(); ++k)
    wrong += std::abs(result.values[k] - truth.values[k]) > 0.5 ? 1 : 0;
  CHECK(wrong < 60);

  masked.back() = save("small.npy", {{2, 2, 2}, std::vector<double>(8, 1)});
  check_refused(masked, {"small.npy", "2x2x2", "28x24x20"});
  masked.back() = scratch / "out.npy";
  check_refused(masked, {"would replace"});
}

TEST_CASE("a correction moves the model, and weights by hand are kept") {
  Tables tables;
  const Arguments command{"ot-shape",    tables.save("scan.obj", tables.whole),
                          tables.folder, "--resolution",
                          "32",          "--cut",
                          "sphere",      "--weights",
                          "2,1,1"};
  const auto plain = report(command);
  CHECK(plain["weights"] == std::vector{0.5, 0.25, 0.25});
  Arguments corrected = command;
  corrected.insert(corrected.end(), {"--move-x", "0.1"});
  const auto result = report(corrected);
  CHECK(result["pose"]["shift"][0].get<double>() - plain["pose"]["shift"][0].get<double>() ==
        Approx(0.14));
}

TEST_CASE("bad shapes and usage are refused") {
  Tables tables;
  const std::string scan = tables.save("scan.obj", tables.whole);
  const std::string flat = tables.save("flat.obj", box_mesh({0, 0, 0}, {1, 0, 1}));
  check_refused({"ot-shape", flat, tables.folder, "-o", tables.out}, {"flat.obj", "is flat"});
  check_refused({"ot-shape", scan, tables.scratch.write("none.obj", "# nothing\n"), "--json"},
                {"none.obj", "no faces"});
  check_refused({"ot-shape", scan, "-o", tables.out}, {"at least one"});
  check_refused({"ot-shape", scan, tables.folder, "--weights", "1,2", "--json"}, {"3 shapes"});
  Arguments many{"ot-shape", scan, "--resolution", "1024", "--json"};
  many.insert(many.end(), 20, tables.folder);
  check_refused(many, {"1024", "memory limit"});
  CHECK(!fs::exists(tables.out));
}

TEST_CASE("the sample is completed better than by either plain method, and drawn") {
  const Scratch scratch;
  const auto overlaps = report({"ot-shape", "--resolution", "56", "--screenshot",
                                scratch / "shot.png", "-o", scratch / "chair.png"})["iou"];
  CHECK(overlaps["transport"] > 0.7);
  CHECK(overlaps["euclidean"] < 0.5);
  CHECK(overlaps["nearest"] < 0.5);
  const Image shot = io::read_image(scratch / "shot.png");
  CHECK(find_pixels(shot, 300, 40, 780, 380, orange).count == 0);
  const Patch whole = find_pixels(shot, 790, 40, 1020, 380, orange);
  const Patch filled = find_pixels(shot, 1030, 40, 1270, 380, orange);
  CHECK(filled.count > 4000);
  CHECK(filled.count < 0.6 * whole.count);
  CHECK(filled.y < whole.y - 20);
  CHECK(find_pixels(io::read_image(scratch / "chair.png"), 0, 0, 1280, 960, orange).count > 20'000);
}

TEST_CASE("in the window, the knob moves the cut and a weight changes the shape") {
  Tables tables;
  Screen screen({"ot-shape", "--resolution", "40"});
  const auto fills = [](bool low) {
    return [low](const Image& image) {
      const Patch patch = find_pixels(image, 1030, 40, 1270, 380, orange);
      return patch.count > 1500 && (patch.y > 215) == low;
    };
  };
  CHECK(screen.shows(fills(false)));
  screen.drag(420, 370, 420, 370);
  screen.xdotool({"key", "f"});
  REQUIRE(screen.comes_to_rest());
  const Patch knob = find_pixels(screen.picture(), 300, 40, 540, 380,
                                 [](auto pixel) { return pixel[2] > 0.95 && pixel[0] < 0.5; });
  REQUIRE(knob.count > 20);
  screen.drag(static_cast<int>(knob.x), static_cast<int>(knob.y), 400, 340);
  CHECK(screen.shows(fills(true)));
  CHECK(screen.copies("--cut-at"));

  screen.drag(80, 267, 260, 267);
  CHECK(screen.copies("--weights 0,0,1,0,0,0"));
  screen.enter_path("ctrl+o", tables.scratch.write("broken.obj", "v 1 2\n"));
  CHECK(screen.shows(has_error));
  screen.enter_path("ctrl+o", tables.save("scan.obj", tables.whole));
  CHECK(screen.shows(
      [](const Image& image) { return find_pixels(image, 300, 0, 1280, 800, orange).count == 0; }));
  for (const char* name : {"tables/long.STL", "tables/high.obj", "tables/wide.ply"})
    screen.enter_path("ctrl+o", tables.scratch / name);
  CHECK(screen.copies("wide.ply"));
  screen.enter_path("ctrl+s", tables.out);
  REQUIRE(eventually([&] { return fs::exists(tables.out); }));
  CHECK(volume_of(io::read_mesh(tables.out)) == Approx(table_volume).epsilon(0.1).scale(0));
  CHECK(screen.quit() == 0);
}

TEST_CASE("a real chair cut in two is completed from the others" * doctest::skip(no_data())) {
  const Scratch scratch;
  Arguments command{"ot-shape", "--cut",        "plane", "--cut-at", "1,0,0",
                    "--blind",  "--resolution", "64",    "-o",       scratch / "chair.stl"};
  for (const char* name :
       {"scopia_chair4", "scopia_chair3", "scopia_children_chair", "blendswap_chair2"})
    command.push_back(data("meshes/chairs") / (std::string(name) + ".obj"));
  CHECK(report(command)["iou"]["transport"] > 0.35);
  CHECK(is_closed_manifold(io::read_mesh(scratch / "chair.stl")));
}
