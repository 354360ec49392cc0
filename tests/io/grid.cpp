#include "ot/io/grid.hpp"

#include "io/fixtures.hpp"
#include "ot/io/array.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

using namespace ot;
using namespace ot::test;
using Shape = std::vector<std::size_t>;

TEST_CASE("brightness is mass, and transparent pixels have none") {
  const Scratch scratch;
  const auto file =
      scratch.write("a", png(5, 1, 8, 6, bytes({0,  255, 255, 255, 255, 0, 0, 0,   255, 51, 51,
                                                51, 255, 99,  99,  99,  0, 0, 255, 0,   51})));
  const Array light = io::read_grid(file);
  const Array dark = io::read_grid(file, true);
  CHECK(light.shape == Shape{1, 5});
  CHECK(std::vector(light.values.begin(), light.values.end() - 1) ==
        std::vector<double>{1, 0, 0.2, 0});
  CHECK(std::vector(dark.values.begin(), dark.values.end() - 1) ==
        std::vector<double>{0, 1, 0.8, 0});
  CHECK(light.values[4] == doctest::Approx(0.7152 * 0.2));
  CHECK(dark.values[4] == doctest::Approx(0.2848 * 0.2));
}

TEST_CASE("arrays as grids") {
  const Scratch scratch;
  CHECK(io::read_grid(scratch.write("row.csv", "1,2,5\n")).shape == Shape{3});
  CHECK(io::read_grid(scratch.write("column.csv", "P1\n1\n2\n5\n")).shape == Shape{3});
  CHECK(io::read_grid(scratch / "row.csv", true).values == std::vector<double>{4, 3, 0});
  CHECK(io::read_grid(scratch.write("a.csv", "nan,1\n2,3\n"), true).values[1] == 2);
  const auto from_npy = [&](const Array& array) {
    io::write_array(scratch / "a.npy", array);
    return io::read_grid(scratch / "a.npy");
  };
  CHECK(from_npy({{1, 2}, {1, 2}}).shape == Shape{1, 2});
  CHECK(from_npy({{1, 2, 1}, {1, 2}}).shape == Shape{1, 2, 1});
  CHECK_INPUT_ERROR(from_npy({{1, 1, 1, 1}, {1}}), "a.npy: a grid has 1 to 3 dimensions");
  CHECK_INPUT_ERROR(from_npy({{0}, {}}), "no cells");
  CHECK_INPUT_ERROR(io::read_grid(scratch.write("a.webp", "RIFF....WEBPVP8 ")), "WebP");
}
