#include "gui/screen.hpp"
#include "ot/io/array.hpp"
#include "ot/io/image.hpp"
#include "support/pictures.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

namespace {

std::string save_stripes(const Scratch& scratch, const char* name, int width, int cycles) {
  io::write_image(scratch / name, grey_picture(width, 40, [=](double u, double) {
                    return 0.5 + 0.3 * std::cos(6.2831853 * cycles * u);
                  }));
  return scratch / name;
}

int stripes_in(const Image& image) {
  int count = 0;
  for (int x = 0; x < image.width; ++x)
    count += image.at(x, 3)[0] < 0.5 && image.at((x + 1) % image.width, 3)[0] >= 0.5 ? 1 : 0;
  return count;
}

}  // namespace

TEST_CASE("stripes mix to a spacing in between, at any size, and a seed repeats") {
  const Scratch scratch;
  const Arguments command{"ot-texture",
                          save_stripes(scratch, "a.png", 128, 8),
                          save_stripes(scratch, "b.png", 128, 24),
                          "--weights",
                          "1,3",
                          "-o",
                          scratch / "out.png"};
  const auto with = [&](const Arguments& more) {
    Arguments all = command;
    all.insert(all.end(), more.begin(), more.end());
    CHECK(report(all)["weights"] == std::vector{0.25, 0.75});
    return io::read_image(scratch / "out.png");
  };
  CHECK(stripes_in(with({})) == 20);
  const Image wide = with({"--size", "256x31", "--seed", "4"});
  CHECK(wide.height == 31);
  CHECK(std::abs(stripes_in(wide) - 40) <= 2);
  CHECK(with({"--size", "256x31", "--seed", "4", "--threads", "1"}).pixels == wide.pixels);
  CHECK(with({"--size", "256x31", "--seed", "5"}).pixels != wide.pixels);
  check_refused({"ot-texture", "--weights", "1,2", "--json"}, {"weights"});
  check_refused({"ot-texture", "--spots", "0.5", "--json"}, {"pairs"});
}

TEST_CASE("ot barycenter --method radon puts bumps at 40 and 100 at 82, in one dimension and two") {
  const Scratch scratch;
  for (const std::size_t rows : {1, 30}) {
    for (const int place : {40, 100}) {
      Array grid{rows == 1 ? std::vector<std::size_t>{150} : std::vector<std::size_t>{rows, 150}};
      for (std::size_t row = 0; row < rows; ++row) {
        const double off = static_cast<double>(2 * row) - static_cast<double>(rows);
        for (int x = 0; x < 150; ++x)
          grid.values.push_back(std::exp(-((x - place) * (x - place) + off * off / 4) / 8));
      }
      io::write_array(scratch / (std::to_string(place) + ".npy"), grid);
    }
    report({"ot", "barycenter", scratch / "40.npy", scratch / "100.npy", "--weights", "0.3,0.7",
            "--method", "radon", "-o", scratch / "out.npy"});
    const Array result = io::read_array(scratch / "out.npy");
    double mean = 0;
    for (std::size_t k = 0; k < result.values.size(); ++k)
      mean += result.values[k] * static_cast<double>(k % 150);
    CHECK(mean == Approx(82).epsilon(1e-4));
    CHECK(std::reduce(result.values.begin(), result.values.end()) == Approx(1).epsilon(1e-9));
  }
  report({"ot", "barycenter", scratch / "40.npy", scratch / "100.npy", "--method", "radon",
          "--max-iterations", "0"},
         3);
  io::write_array(scratch / "cube.npy", {{2, 2, 2}, std::vector(8, 1.0)});
  check_refused({"ot", "barycenter", scratch / "cube.npy", "--method", "radon"},
                {"1 or 2 dimensions"});
}

TEST_CASE("in the window, the knob sets the mix, and a spectrum can be painted") {
  Screen screen({"ot-texture"});
  const auto is_sandy = [](const Image& image) {
    return find_pixels(image, 640, 70, 930, 360, [](auto pixel) {
             return pixel[0] > pixel[2] + 0.25;
           }).count > 70'000;
  };
  CHECK(screen.shows([](const Image& image) { return luma(image.at(780, 200)) > 0.2; }));
  CHECK(!is_sandy(screen.picture()));
  screen.drag(460, 250, 605, 340);
  CHECK(screen.shows(is_sandy));
  CHECK(screen.copies("--weights 0,0,1"));

  screen.drag(122, 346, 122, 346);
  CHECK(screen.copies("--paint"));
  const auto lit = [](const Image& image) {
    return find_pixels(image, 365, 640, 395, 690, [](auto pixel) {
             return luma(pixel) > 0.6;
           }).count > 20;
  };
  CHECK(screen.shows([](const Image& image) { return luma(image.at(380, 665)) < 0.2; }));
  screen.drag(540, 545, 540, 535);
  CHECK(screen.shows(lit));
  CHECK(screen.copies("--spots 0.7"));
  CHECK(screen.comes_to_rest());
  CHECK(screen.quit() == 0);
}
