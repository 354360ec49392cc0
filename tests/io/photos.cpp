#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "io/fixtures.hpp"
#include "ot/io/grid.hpp"
#include "ot/io/image.hpp"
#include "support/files.hpp"

using namespace ot;
using namespace ot::test;

namespace {

Image awkward(std::string_view name, int max_side = 0) {
  return io::read_image(data("photos/awkward") / name, max_side);
}

// The mean absolute difference of the colours, in 8-bit levels.
double difference(const Image& a, const Image& b) {
  REQUIRE(a.width == b.width);
  REQUIRE(a.height == b.height);
  double sum = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) sum += std::abs(a.pixels[i] - b.pixels[i]);
  return 255 * sum / (3 * a.size());
}

}  // namespace

TEST_CASE("awkward pictures have the colours that other decoders find" * doctest::skip(no_data())) {
  struct Expected {
    int width, height;
    std::array<double, 4> mean;  // Of the top left quarter, in levels.
  };
  // From ImageMagick 6 and, for the ICC profile, Pillow; with gamma applied, at 16 bits.
  const std::map<std::string, Expected> files{
      {"Landscape_1.jpg", {1800, 1200, {137.84, 167.58, 202.78, 255}}},
      {"Landscape_3.jpg", {1800, 1200, {137.94, 167.68, 202.86, 255}}},
      {"Landscape_5.jpg", {1800, 1200, {138.14, 167.85, 203.02, 255}}},
      {"Landscape_6.jpg", {1800, 1200, {138.18, 167.89, 203.05, 255}}},
      {"rocket_adobergb.jpg", {640, 427, {23.36, 51.09, 85.22, 255}}},
      {"video-001.cmyk.jpeg", {150, 103, {86.6, 23.98, 13.4, 255}}},
      {"video-001.cmyk.png", {150, 103, {86.59, 23.49, 13.29, 255}}},
      {"video-001.q50.410.progressive.jpeg", {150, 103, {150.09, 61.42, 27.33, 255}}},
      {"video-001.q50.411.jpeg", {150, 103, {150.2, 61.29, 27.25, 255}}},
      {"video-001.rgb.jpeg", {150, 103, {150.32, 61.35, 25.84, 255}}},
      {"video-001.rgb.png", {150, 103, {150.32, 61.35, 25.82, 255}}},
      {"basi2c08.png", {32, 32, {255, 219.08, 219.08, 255}}},
      {"basi3p02.png", {32, 32, {127.5, 127.5, 63.75, 255}}},
      {"basn0g01.png", {32, 32, {201.21, 201.21, 201.21, 255}}},
      {"basn0g08.png", {32, 32, {175.28, 175.28, 175.28, 255}}},
      {"basn0g16.png", {32, 32, {146.67, 146.67, 146.67, 255}}},
      {"basn2c08.png", {32, 32, {255, 219.08, 219.08, 255}}},
      {"basn2c16.png", {32, 32, {224.53, 224.53, 0, 255}}},
      {"basn3p04.png", {32, 32, {202.34, 222.28, 8.82, 255}}},
      {"basn3p08.png", {32, 32, {161.01, 117.84, 0, 255}}},
      {"basn4a08.png", {32, 32, {224.26, 224.26, 224.26, 61.25}}},
      {"basn6a08.png", {32, 32, {222.36, 206.08, 43.53, 61.25}}},
      {"basn6a16.png", {32, 32, {239.4, 239.4, 0, 79.69}}},
      {"ccwn2c08.png", {32, 32, {187.65, 255, 213.49, 255}}},
      {"g03n2c08.png", {32, 32, {173.54, 61.56, 127.5, 255}}},
      {"s01n3p01.png", {1, 1, {0, 0, 255, 255}}},
      {"s39i3p04.png", {39, 39, {95.58, 133.92, 102.77, 255}}},
      {"tbbn3p08.png", {32, 32, {199.95, 205.54, 181.95, 160.37}}},
      {"tbrn2c08.png", {32, 32, {200.53, 205.63, 182.57, 160.37}}},
  };
  std::size_t seen = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(data("photos/awkward"))) {
    if (entry.is_directory()) continue;
    const std::string name = entry.path().filename();
    CAPTURE(name);
    const Expected& expected = files.at(name);
    const Image image = io::read_image(entry.path());
    REQUIRE(image.width == expected.width);
    REQUIRE(image.height == expected.height);
    const int width = (image.width + 1) / 2;
    const int height = (image.height + 1) / 2;
    for (int c = 0; c < 4; ++c) {
      double sum = 0;
      for (int i = 0; i < width * height; ++i) sum += image.at(i % width, i / width)[c];
      CHECK(std::abs(255 * sum / (width * height) - expected.mean[c]) < 0.25);
    }
    ++seen;
  }
  CHECK(seen == files.size());
}

TEST_CASE("one picture in several encodings" * doctest::skip(no_data())) {
  const auto without_digit = [](const char* name) {  // Each shows its own in the middle.
    Image image = awkward(name, 200);
    for (int i = 0; i < 40 * 40; ++i) std::ranges::fill(image.at(80 + i % 40, 46 + i / 40), 0);
    return image;
  };
  const Image upright = without_digit("Landscape_1.jpg");
  for (const char* name : {"Landscape_3.jpg", "Landscape_5.jpg", "Landscape_6.jpg"}) {
    CHECK(difference(without_digit(name), upright) < 1);
  }
  CHECK(difference(awkward("video-001.cmyk.jpeg"), awkward("video-001.cmyk.png")) < 1);
  // Pillow finds the same difference: decoders enlarge subsampled channels in different ways.
  CHECK(difference(awkward("video-001.rgb.jpeg"), awkward("video-001.rgb.png")) ==
        doctest::Approx(4.19398));
  CHECK(awkward("pngsuite/basi2c08.png").pixels == awkward("pngsuite/basn2c08.png").pixels);
}

TEST_CASE("real grids" * doctest::skip(no_data())) {
  const Array table = io::read_grid(data("grids/camera_512.csv"));
  Array picture = io::read_grid(data("photos/portraits/camera.png"));
  for (double& value : picture.values) value = std::round(255 * value);
  CHECK(picture.shape == table.shape);
  CHECK(picture.values == table.values);
  CHECK(io::read_grid(data("grids/shapes/duck.png"), true).values[0] == 0);
}
