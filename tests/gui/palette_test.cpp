#include "gui/screen.hpp"
#include "ot/io/image.hpp"
#include "support/pictures.hpp"

using namespace ot;
using namespace ot::test;
namespace fs = std::filesystem;

namespace {

/// A brown photo, and a folder with a green and a blue reference.
struct Looks {
  Scratch scratch;
  std::string photo = scratch / "photo.png";
  std::string folder = scratch / "looks";
  std::string green = folder + "/1 green.PNG";
  std::string blue = folder + "/2 blue.jpg";
  std::string out = scratch / "out.png";

  Looks() {
    fs::create_directory(folder);
    io::write_image(photo, scene_picture(0.55, 0.45, 0.4));
    io::write_image(green, scene_picture(0.3, 0.7, 0.3, 90));
    io::write_image(blue, scene_picture(0.3, 0.3, 0.7, 150));
  }
};

/// Whether this channel leads at a place in the first view.
auto leads(int channel, int x) {
  return [=](const Image& image) {
    const auto pixel = image.at(x, 300);
    return pixel[channel] > 0.35 &&
           pixel[channel] > std::max(pixel[(channel + 1) % 3], pixel[(channel + 2) % 3]) + 0.02;
  };
}

}  // namespace

TEST_CASE("a 16-bit RGBA photo is identical at strength 0, and keeps its depth and alpha") {
  const Looks looks;
  Image photo = scene_picture(0.55, 0.45, 0.4, 120, 16);
  photo.has_alpha = true;
  for (int x = 0; x < photo.width; ++x) photo.at(x, 7)[3] = static_cast<float>(x * 501) / 65535;
  io::write_image(looks.photo, photo);
  photo = io::read_image(looks.photo);
  for (const char* method : {"barycenter", "exact", "sliced", "partial", "gaussian"}) {
    report({"ot-palette", looks.photo, looks.blue, "--bins", "32", "--method", method, "--strength",
            "0", "-o", looks.out});
    CHECK(io::read_image(looks.out).pixels == photo.pixels);
    report({"ot-palette", looks.photo, looks.blue, "--bins", "32", "--method", method, "-o",
            looks.out});
    const Image result = io::read_image(looks.out);
    CHECK(result.depth == 16);
    CHECK(mean_channel(result, 3) == mean_channel(photo, 3));
    CHECK(mean_channel(result, 2) > 0.65);
  }
}

TEST_CASE("with default settings, a photo among its own references is unchanged") {
  const Looks looks;
  const auto fields =
      report({"ot-palette", looks.photo, looks.folder, looks.photo, "-o", looks.out});
  CHECK(fields["weights"][2] > 0.995);
  CHECK(largest_difference(io::read_image(looks.out), io::read_image(looks.photo)) == 0);
}

TEST_CASE("the .cube gives the same picture through ffmpeg") {
  const Looks looks;
  const std::string cube = looks.scratch / "look.cube";
  for (const std::string& file : {looks.out, cube}) {
    report({"ot-palette", looks.photo, looks.folder, "--bins", "32", "--weights", "1,2",
            "--strength", "0.8", "-o", file});
  }
  const std::string filtered = looks.scratch / "filtered.png";
  REQUIRE(io::run({"ffmpeg", "-v", "error", "-i", looks.photo, "-vf", "lut3d=" + cube, filtered})
              .status == 0);
  CHECK(largest_difference(io::read_image(filtered), io::read_image(looks.out)) < 1.01);
  CHECK(largest_difference(io::read_image(filtered), io::read_image(looks.photo)) > 40);
}

TEST_CASE("a folder of photos is graded in one call, each as it would be alone") {
  const Looks looks;
  const fs::path results = looks.scratch / "new/results";
  CHECK(report({"ot-palette", looks.folder, looks.photo, "--bins", "32", "-o", results})["photos"]
            .size() == 2);
  report({"ot-palette", looks.green, looks.photo, "--bins", "32", "-o", looks.out});
  CHECK(read_bytes(results / "1 green.PNG") == read_bytes(looks.out));
  CHECK(std::abs(mean_channel(io::read_image(results / "2 blue.jpg"), 1) - 0.45) < 0.01);

  check_refused({"ot-palette", looks.folder, looks.photo, "-o", looks.folder}, {"would replace"});
  check_refused({"ot-palette", looks.folder, looks.photo, "-o", looks.out}, {"folder"});
  static_cast<void>(looks.scratch.write("looks/3.png", "broken"));
  check_refused({"ot-palette", looks.folder, looks.photo, "--bins", "16", "--quiet", "-o",
                 looks.scratch / "none"},
                {"3.png"});
  CHECK(!fs::exists(looks.scratch / "none"));
}

TEST_CASE("harmonised photos meet at the mean of their looks") {
  const Looks looks;
  const fs::path folder = looks.scratch / "set";
  report({"ot-palette", looks.folder, looks.photo, "--harmonise", "-o", folder});
  for (const char* name : {"photo.png", "1 green.PNG", "2 blue.jpg"}) {
    const Image image = io::read_image(folder / name);
    CHECK(std::abs(mean_channel(image, 1) - (0.45 + 0.7 + 0.3) / 3) < 0.01);
    CHECK(std::abs(mean_channel(image, 2) - (0.4 + 0.3 + 0.7) / 3) < 0.01);
  }
  check_refused({"ot-palette", looks.folder, "--harmonise", "-o", looks.folder}, {"green"});
  check_refused({"ot-palette", looks.folder, "--harmonise", "-o", looks.out}, {"folder"});
  check_refused({"ot-palette", looks.photo, "--harmonise", "--json"}, {"2 to"});
}

TEST_CASE("bad usage is refused") {
  const Looks looks;
  check_refused({"ot-palette", looks.photo, "-o", looks.out}, {"reference"});
  check_refused({"ot-palette", looks.photo, looks.folder, "--method", "exact", "-o", looks.out},
                {"one reference"});
  check_refused({"ot-palette", looks.photo, looks.folder, "--weights", "1", "-o", looks.out},
                {"2 references"});
  check_refused({"ot-palette", looks.photo, looks.folder, "-o", looks.green}, {"would replace"});
  check_refused({"ot-palette", looks.photo, looks.folder, "-o", looks.scratch / "out.gif"},
                {".cube"});
}

TEST_CASE("the sample draws a photo and colour clouds") {
  const Scratch scratch;
  CHECK(report({"ot-palette", "--bins", "24", "--screenshot", scratch / "shot.png"})["weights"]
            .size() >= 3);
  const Image shot = io::read_image(scratch / "shot.png");
  const auto bright = [](auto pixel) { return luma(pixel) > 0.35; };
  CHECK(find_pixels(shot, 300, 0, 1280, 450, bright).count > 50'000);
  CHECK(find_pixels(shot, 300, 490, 1280, 800, bright).count > 2000);
}

TEST_CASE("in the window, the wipe, the weights and the strength change the picture") {
  const Looks looks;
  Screen screen({"ot-palette", looks.photo, looks.folder, "--bins", "32", "--weights", "1,0"});
  CHECK(screen.shows(leads(1, 700)));
  CHECK(screen.shows(leads(0, 400)));
  screen.drag(494, 300, 320, 300);
  CHECK(screen.shows(leads(1, 400)));

  screen.drag(100, 226, 280, 226);
  CHECK(screen.shows(leads(2, 400)));
  CHECK(screen.copies("--weights 0,1"));
  screen.enter_path("ctrl+o", looks.scratch.write("broken.png", "not a picture"));
  CHECK(screen.shows(has_error));
  screen.enter_path("ctrl+s", looks.out);
  REQUIRE(eventually([&] { return fs::exists(looks.out); }));
  CHECK(mean_channel(io::read_image(looks.out), 2) > 0.65);

  INFO("a weight set by hand moves up with its file");
  screen.drag(236, 206, 236, 206);
  CHECK(screen.copies("green.PNG' --weights 1,0"));

  screen.drag(200, 343, 50, 343);
  CHECK(screen.shows(leads(0, 400)));
  INFO("the clouds turn once, and then the window rests");
  CHECK(screen.comes_to_rest());
  CHECK(screen.quit() == 0);
}

TEST_CASE("the GPU gives the CPU's grade, and the window stays live and can cancel meanwhile") {
  const Looks looks;
  std::vector<double> greens;
  for (const char* device : {"cpu", "gpu"}) {
    CHECK(report({"ot-palette", looks.photo, looks.green, "--bins", "16", "--blur", "14",
                  "--device", device, "-o", looks.out})["device"] == device);
    greens.push_back(mean_channel(io::read_image(looks.out), 1));
  }
  CHECK(std::abs(greens[0] - greens[1]) < 1e-4);

  Screen screen({"ot-palette", looks.photo, looks.green, "--bins", "64", "--device", "gpu"});
  CHECK(screen.shows(leads(1, 700)));
  CHECK(screen.copies("--device gpu"));
  screen.xdotool({"key", "Escape"});
  CHECK(screen.comes_to_rest());
  CHECK(screen.quit() == 0);
}

TEST_CASE("a rotated photo and one of 16 megapixels keep their sizes" * doctest::skip(no_data())) {
  const Scratch scratch;
  for (const auto& [name, width] :
       {std::pair{"awkward/Landscape_6.jpg", 1800}, {"dusk/seeding.jpg", 5312}}) {
    report({"ot-palette", data("photos") / name, data("photos/blue"), "--bins", "32", "-o",
            scratch / "out.jpg"});
    CHECK(io::read_image(scratch / "out.jpg").width == width);
  }
}
