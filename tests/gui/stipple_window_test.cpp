#include "gui/discs.hpp"
#include "gui/screen.hpp"
#include "ot/io/array.hpp"

using namespace ot;
using namespace ot::test;

namespace {

// Places in a window of 1280 by 800 that shows two square pictures.
constexpr int slider_left = 358;
constexpr int slider_right = 1186;
constexpr int slider_y = 764;
constexpr double view_centre = 541.5;
constexpr double picture_width = 471 / 1.06;

Patch ink(const Image& image) {
  return find_pixels(image, 310, 160, 773, 615, [](auto pixel) { return pixel[0] < 0.5; });
}

/// Whether the first view has a disc this far across its picture.
auto disc_at(double u) {
  return [u](const Image& image) {
    const Patch dots = ink(image);
    return dots.count > 8000 && dots.count < 16'000 &&
           std::abs(dots.x - view_centre - (u - 0.5) * picture_width) < 4;
  };
}

}  // namespace

TEST_CASE("dragging the time slider moves the dots") {
  const Discs discs;
  Screen screen({"ot-stipple", discs.left, discs.right, "--points", "2000", "-t", "0"});
  REQUIRE(screen.shows(disc_at(0.25)));
  screen.drag(slider_left, slider_y, (3 * slider_left + slider_right) / 4, slider_y);
  CHECK(screen.shows(disc_at(0.5)));
  screen.drag(slider_left, slider_y, (slider_left + slider_right) / 2, slider_y);
  CHECK(screen.shows(disc_at(0.75)));
  CHECK(screen.copies("right.png' --points 2000 --time 1"));

  INFO("the wheel zooms, and F fits again");
  screen.xdotool({"mousemove", "650", "390", "sleep", "0.3", "click", "--repeat", "4", "4"});
  CHECK(screen.shows([](const Image& image) { return ink(image).count > 30'000; }));
  screen.xdotool({"key", "f"});
  CHECK(screen.shows(disc_at(0.75)));

  INFO("Space plays and pauses, and a paused window does no work");
  screen.xdotool({"key", "space"});
  CHECK(screen.shows(disc_at(0.25)));
  screen.xdotool({"key", "space"});
  CHECK(screen.comes_to_rest());
  CHECK(screen.quit() == 0);
}

TEST_CASE("files come and go through the dialogs, and a bad one costs nothing") {
  const Discs discs;
  Screen screen({"ot-stipple", "--points", "2000"});
  screen.enter_path("ctrl+o", discs.left);
  screen.enter_path("ctrl+o", discs.right);
  REQUIRE(screen.shows(disc_at(0.5)));

  screen.enter_path("ctrl+o", discs.scratch.write("broken.png", "not a picture"));
  CHECK(screen.shows(has_error));
  CHECK(screen.shows(disc_at(0.5)));
  CHECK(screen.copies("right.png' --points 2000"));

  INFO("a slider in the panel computes again, and the export has its result");
  screen.drag(200, 271, 111, 271);
  CHECK(screen.copies("--points 1"));
  screen.enter_path("ctrl+s", discs.scratch / "dots.csv");
  REQUIRE(eventually([&] { return std::filesystem::exists(discs.scratch / "dots.csv"); }));
  CHECK(io::read_array(discs.scratch / "dots.csv").shape[0] == 1);
  CHECK(screen.quit() == 0);
}

TEST_CASE("an export that fails at its end says so, with no further input") {
  const Discs discs;
  Screen screen({"ot-stipple", discs.left, discs.right, "--points", "2000", "-t", "0"});
  REQUIRE(screen.comes_to_rest());
  screen.enter_path("ctrl+s", discs.scratch / "dots.mp4");
  std::filesystem::create_directories(discs.scratch / "dots.mp4" / "in the way");
  CHECK(screen.shows(has_error));
  CHECK(screen.quit() == 0);
}

TEST_CASE("a long solve shows a preview, leaves the window live and can be cancelled") {
  const Discs discs;
  Screen screen({"ot-stipple", discs.left, discs.right, "--points", "200000", "--iterations", "200",
                 "--cost", "euclidean", "-t", "0"});
  REQUIRE(screen.shows(disc_at(0.25)));
  screen.drag(slider_left, slider_y, (slider_left + slider_right) / 2, slider_y);
  CHECK(screen.shows(disc_at(0.75)));
  screen.xdotool({"key", "Escape"});
  CHECK(screen.comes_to_rest());
  CHECK(screen.shows(disc_at(0.75)));
  CHECK(screen.quit() == 0);
}
