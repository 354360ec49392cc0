#include <cstdio>
#include <sstream>

#include "gui/discs.hpp"
#include "gui/screen.hpp"
#include "ot/io/array.hpp"

using namespace ot;
using namespace ot::test;
namespace fs = std::filesystem;

namespace {

/// The mean darkness of a picture, and how far across it that darkness lies.
std::pair<double, double> darkness(const Image& image) {
  double total = 0;
  double moment = 0;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      total += 1 - luma(image.at(x, y));
      moment += (1 - luma(image.at(x, y))) * (x + 0.5) / image.width;
    }
  }
  return {total / static_cast<double>(image.size()), moment / total};
}

std::string probe(const fs::path& video) {
  return io::run({"ffprobe", "-v", "error", "-count_frames", "-show_entries",
                  "stream=width,height,nb_read_frames", "-of", "csv=p=0", video})
      .out;
}

}  // namespace

TEST_CASE("a CSV has every dot, linear in time and the same for a seed, with no OpenGL") {
  const Discs discs;
  const auto dots = [&](const char* time, const char* threads) {
    const fs::path file = discs.scratch / "dots.csv";
    const io::ProcessResult result =
        io::run(built({"ot-stipple", discs.left, discs.right, "--points", "777", "-t", time,
                       "--threads", threads, "-o", file}),
                {.environment = {"DISPLAY", "__EGL_VENDOR_LIBRARY_FILENAMES=/none"}});
    REQUIRE(result.status == 0);
    CHECK(read_bytes(file).starts_with("x,y,"));
    return io::read_array(file);
  };
  const Array start = dots("0", "1");
  const Array between = dots("0.25", "2");
  const Array end = dots("1", "2");
  REQUIRE(start.shape == std::vector<std::size_t>{777, 8});
  CHECK(dots("0", "2").values == start.values);
  const Array back = dots("2", "2");
  for (std::size_t i = 0; i < start.values.size(); i += 8) {
    REQUIRE(back.values[i] == start.values[i]);
    REQUIRE(std::abs(std::lerp(start.values[i], end.values[i], 0.25) - between.values[i]) < 1e-3);
    REQUIRE(std::abs(end.values[i] - start.values[i] - 0.5 * 1280 / 1.06) < 30);
  }
}

TEST_CASE("a picture has the tone of its input at any size and number of dots") {
  const Scratch scratch;
  io::write_image(scratch / "grey.png", grey_picture(64, 64, [](double, double) { return 0.6; }));
  for (const char* marks : {"dots", "strokes"}) {
    for (const auto& [points, size] :
         {std::pair{"100", "900"}, {"3000", "600"}, {"30000", "150"}}) {
      report({"ot-stipple", scratch / "grey.png", "--points", points, "--size", size, "--marks",
              marks, "--variation", "0", "-o", scratch / "out.png"});
      CAPTURE(points);
      CHECK(std::abs(darkness(io::read_image(scratch / "out.png")).first * 1.06 * 1.06 - 0.4) <
            0.06);
    }
  }
}

TEST_CASE("trails lie behind the dots") {
  const Discs discs;
  const auto centre = [&](const char* trails) {
    report({"ot-stipple", discs.left, discs.right, "--points", "300", "--trails", trails, "-o",
            discs.scratch / "out.png"});
    return darkness(io::read_image(discs.scratch / "out.png")).second;
  };
  CHECK(std::abs(centre("0") - 0.5) < 0.003);
  CHECK(centre("1") < 0.495);
}

TEST_CASE("an SVG is one stroked shape a dot, in millimetres, along a short route") {
  const Discs discs;
  report({"ot-stipple", discs.left, discs.right, "--points", "2000", "--paper", "106", "-o",
          discs.scratch / "out.svg"});
  const std::string svg = read_bytes(discs.scratch / "out.svg");
  CHECK(svg.find(R"(width="106.000mm")") != std::string::npos);
  CHECK(svg.find(R"(fill="none" stroke="#000000")") != std::string::npos);
  std::istringstream lines(svg);
  std::vector<std::pair<double, double>> route;
  for (std::string line; std::getline(lines, line);) {
    double x = 0;
    double y = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the count is checked.
    if (std::sscanf(line.c_str(), R"(<circle cx="%lf" cy="%lf")", &x, &y) == 2)
      route.emplace_back(x, y);
  }
  REQUIRE(route.size() == 2000);
  double travel = 0;
  for (std::size_t i = 1; i < route.size(); ++i) {
    travel +=
        std::hypot(route[i].first - route[i - 1].first, route[i].second - route[i - 1].second);
  }
  const double spacing = std::sqrt(3.1416 * 15 * 15 / 2000);
  CHECK(travel < 1.5 * 2000 * spacing);
}

TEST_CASE("videos and numbered pictures hold the whole loop") {
  const Discs discs;
  for (const char* name : {"loop.mp4", "loop.gif", "frames/%02d.png"}) {
    report({"ot-stipple", discs.left, discs.right, "--points", "300", "--size", "121", "--duration",
            "1", "--hold", "0", "--fps", "10", "-o", discs.scratch / name});
  }
  CHECK(probe(discs.scratch / "loop.mp4") == "122,122,20\n");
  CHECK(probe(discs.scratch / "loop.gif") == "122,122,20\n");
  for (const auto& [frame, u] : {std::pair{"01", 0.25}, {"06", 0.5}, {"11", 0.75}, {"20", 0.262}}) {
    const Image picture = io::read_image(discs.scratch / "frames" / (frame + std::string(".png")));
    CHECK(std::abs(darkness(picture).second - 0.5 - (u - 0.5) / 1.06) < 0.005);
  }
  CHECK(
      report({"ot-stipple", discs.scratch / "frames/%02d.png", "--points", "9"})["costs"].size() ==
      20);
  const std::string input = discs.scratch / "frames/03.png";
  check_refused({"ot-stipple", input, "--points", "9", "-o", discs.scratch / "frames/%02d.png"},
                {"would replace", "03.png"});
}

TEST_CASE("the sample's screenshot has a panel and two views, at either scale") {
  const Scratch scratch;
  for (const int scale : {1, 2}) {
    const auto fields =
        report({"ot-stipple", "--points", "1500", "--screenshot", scratch / "shot.png", "--window",
                scale == 1 ? "900x600" : "1800x1200", "--scale", std::to_string(scale)});
    CHECK(fields["costs"][0] < fields["random_costs"][0].get<double>() / 10);
    const Image shot = io::read_image(scratch / "shot.png");
    REQUIRE(shot.width == 900 * scale);
    const auto white = [&](int left, int right) {
      return find_pixels(shot, left * scale, 0, right * scale, shot.height,
                         [](auto pixel) { return pixel[0] > 0.8; })
                 .count /
             scale / scale;
    };
    CHECK(white(0, 288) > 300);
    CHECK(white(0, 288) < 10'000);
    CHECK(white(288, 594) > 40'000);
    CHECK(white(594, 900) > 40'000);
  }
}

TEST_CASE("bad input is refused, and nothing is written") {
  const Discs discs;
  const std::string out = discs.scratch / "out.png";
  const std::string white = discs.scratch / "white.png";
  io::write_image(white, grey_picture(8, 8, [](double, double) { return 1; }));
  check_refused({"ot-stipple", discs.left, white, "--points", "9", "-o", out},
                {"white.png", "all white"});
  check_refused({"ot-stipple", discs.scratch / "gone.jpg", "-o", out}, {"gone.jpg"});
  check_refused({"ot-stipple", "--points", "200001", "-o", out}, {"--points", "200000"});
  check_refused({"ot-stipple", discs.left, discs.right, "--points", "9", "-t", "2.5", "-o", out},
                {"0 to 2"});
  check_refused({"ot-stipple", "-o", discs.scratch / "out.obj"}, {"out.obj", ".svg"});
  check_refused({"ot-stipple", discs.left, "-o", discs.left}, {"would replace"});
  check_refused({"ot-stipple", "-o", out, "--screenshot", out}, {"two outputs"});
  check_refused({"ot-stipple"}, {"cannot open a window"});
  CHECK(!fs::exists(out));
}

TEST_CASE("real photographs become a video" * doctest::skip(no_data())) {
  const Scratch scratch;
  report({"ot-stipple", data("photos/awkward/Landscape_6.jpg"), data("photos/scenes/coffee.png"),
          "--points", "20000", "--fps", "5", "-o", scratch / "morph.mp4"});
  CHECK(probe(scratch / "morph.mp4") == "1280,878,26\n");
}
