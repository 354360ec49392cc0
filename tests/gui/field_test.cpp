#include "gui/screen.hpp"
#include "ot/io/array.hpp"
#include "ot/io/image.hpp"
#include "support/pictures.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

namespace {

std::string save_picture(const Scratch& scratch, const char* name, const Image& image) {
  io::write_image(scratch / name, image);
  return scratch / name;
}

bool dark(std::span<const float, 4> pixel) {
  return luma(pixel) < 0.5;
}

}  // namespace

TEST_CASE("a bump moves, also past the end, from text as people save it") {
  const Scratch scratch;
  std::string column = "level\r\n";
  std::string row;
  for (int k = 0; k < 150; ++k) {
    column += std::to_string(std::exp(-std::pow(k - 40, 2) / 18)) + "\r\n";
    row += std::to_string(std::exp(-std::pow(k - 100, 2) / 18)) + ";";
  }
  for (const auto& [time, place] : {std::pair("0.7", 82), {"1.25", 115}, {"-0.25", 25}}) {
    report({"ot-field", scratch.write("a.csv", column), scratch.write("b.txt", row), "-t", time,
            "-o", scratch / "out.npy"});
    const Array result = io::read_array(scratch / "out.npy");
    REQUIRE(result.shape == std::vector<std::size_t>{150});
    CHECK(std::ranges::max_element(result.values) - result.values.begin() == place);
    CHECK(result.values[place] > 0.93);
    CHECK(result.values[40] + result.values[100] < 0.001);
  }
}

TEST_CASE("a dark disc crosses a white page, and both pictures come back") {
  const Scratch scratch;
  Arguments command{"ot-field",
                    save_picture(scratch, "a.png", disc_picture(0.2, 0.3)),
                    save_picture(scratch, "b.png", disc_picture(0.8, 0.7)),
                    "--invert",
                    "-o",
                    scratch / "out.png"};
  report(command);
  const Patch disc = find_pixels(io::read_image(scratch / "out.png"), 0, 0, 200, 200, dark);
  CHECK(disc.count == Approx(3.14159 * 30 * 30).epsilon(0.03));
  CHECK(std::hypot(disc.x - 99.5, disc.y - 99.5) < 0.5);
  command.insert(command.end(), {"-t", "1"});
  report(command);
  CHECK(largest_difference(io::read_image(scratch / "out.png"), disc_picture(0.8, 0.7)) < 1);
}

TEST_CASE("a sun takes the short way, across the edge of a panorama, and keeps its light") {
  const Scratch scratch;
  const auto sky = [&](const char* name, double across) {
    return save_picture(
        scratch, name, grey_picture(128, 64, [&](double u, double v) {
          return 0.2 +
                 5 * std::exp(-(std::pow(2 * (u - across), 2) + std::pow(v - 0.5, 2)) / 0.002);
        }));
  };
  const Arguments command{"ot-field", sky("a.hdr", 0.1),   sky("b.hdr", 0.8),
                          "-o",       scratch / "out.npy", "-t"};
  std::array<double, 2> totals{};
  for (const int k : {0, 1}) {
    Arguments timed = command;
    timed.emplace_back(k == 0 ? "0" : "0.5");
    report(timed);
    const Array result = io::read_array(scratch / "out.npy");
    REQUIRE(result.shape == std::vector<std::size_t>{64, 128, 3});
    const auto column = (std::ranges::max_element(result.values) - result.values.begin()) / 3 % 128;
    CHECK(std::abs(column - (k == 0 ? 12 : 121)) <= 1);
    totals[k] = std::reduce(result.values.begin(), result.values.end());
  }
  CHECK(totals[1] == Approx(totals[0]).epsilon(0.02));
}

TEST_CASE("fields that do not go together are refused") {
  const Scratch scratch;
  const std::string line = scratch.write("line.csv", "1\n2\n3\n");
  const std::string table = scratch.write("table.csv", "1,5\n2,4\n7,1\n");
  check_refused({"ot-field", line, table, "--json"}, {"table.csv", "2 dimensions"});
  check_refused({"ot-field", line, scratch.write("bad.csv", "1\ninf\n3\n"), "--json"},
                {"bad.csv", "value 2"});
  check_refused({"ot-field", line, "--json"}, {"two files"});
  check_refused({"ot-field", line, line, "-o", scratch / "out.hdr"}, {".npy"});
}

TEST_CASE("in the window, pucks arrive by transport only, and the knob moves a goal") {
  const auto arrivals = report({"ot-field"})["arrivals"];
  CHECK(arrivals["transport"] > 0.8);
  CHECK(arrivals["linear"] < 0.1);

  Screen screen({"ot-field"});
  const auto gold = [](auto pixel) { return pixel[0] > pixel[2] + 0.25 && pixel[1] > 0.55; };
  CHECK(screen.shows([&](const Image& image) {
    return find_pixels(image, 790, 400, 1130, 740, gold).count > 1000;
  }));
  CHECK(find_pixels(screen.picture(), 790, 30, 1130, 380, gold).count == 0);
  const auto goal_is_near = [](double y) {
    return [y](const Image& image) {
      return std::abs(find_pixels(image, 790, 400, 1130, 740,
                                  [](auto pixel) {
                                    return pixel[1] > pixel[0] + 0.4 && pixel[1] > pixel[2] + 0.3;
                                  })
                          .y -
                      y) < 8;
    };
  };
  CHECK(screen.shows(goal_is_near(570)));
  screen.drag(718, 668, 718, 570);
  CHECK(screen.shows(goal_is_near(521)));
  CHECK(screen.copies("--goal-b 0.82,0.5"));
  CHECK(screen.comes_to_rest());
  CHECK(screen.quit() == 0);
}
