#include "ot/io/brdf.hpp"
#include "gui/screen.hpp"
#include "ot/io/image.hpp"
#include "ot/io/mesh.hpp"
#include "support/materials.hpp"
#include "support/meshes.hpp"
#include "support/pictures.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;
namespace fs = std::filesystem;

namespace {

std::string save_utia(const Scratch& scratch, const char* name, const Material& material) {
  io::write_utia(scratch / name, utia_table(material));
  return scratch / name;
}

bool white(std::span<const float, 4> pixel) {
  return std::min({pixel[0], pixel[1], pixel[2]}) > 0.9;
}

/// In degrees, of the streak on the lamplit sphere in a column of the default window.
double streak_angle(const Image& image, int column) {
  const int left = 300 + 194 * column;
  const Patch all = find_pixels(image, left, 290, left + 190, 480, white);
  const int middle = static_cast<int>(all.x);
  const Patch first = find_pixels(image, middle - 25, 290, middle, 480, white);
  const Patch second = find_pixels(image, middle, 290, middle + 25, 480, white);
  return all.count < 200 ? NAN : std::atan2(first.y - second.y, second.x - first.x) / degree;
}

}  // namespace

TEST_CASE("an exported MERL file has the blend of the albedos, and a highlight in between") {
  const Scratch scratch;
  const std::array ends{ggx(0.05, 0.05, 0.9, Colour::Zero()), ggx(0.3, 0.3, 0.5, Colour::Zero())};
  io::write_merl(scratch / "a.BINARY", merl_table(*ends[0]));
  const auto result = report({"ot-brdf", scratch / "a.BINARY", "--b-model", "ggx", "--b-alpha-u",
                              "0.3", "--b-alpha-v", "0.3", "--b-specular", "0.5", "-t", "0.5", "-o",
                              scratch / "out.binary"});
  CHECK(result["isotropic"] == true);
  const MaterialPointer between = merl_material(io::read_merl(scratch / "out.binary"));
  for (const double theta : {0, 35, 70}) {
    const Direction in = direction_at(theta * degree, 0);
    CHECK(albedo_of(*between, in)[0] / (albedo_of(*ends[0], in) + albedo_of(*ends[1], in))[0] * 2 ==
          Approx(1).epsilon(0.01));
  }
  const Direction up = Direction::UnitZ();
  CHECK(between->reflect(up, up)[0] > 2 * ends[1]->reflect(up, up)[0]);
  CHECK(between->reflect(up, up)[0] < ends[0]->reflect(up, up)[0] / 4);
}

TEST_CASE("an anisotropic result is written as UTIA, and not as MERL") {
  const Scratch scratch;
  report({"ot-brdf", "-t", "1", "-o", scratch / "out.bin"});
  const Direction in = direction_at(30 * degree, 0);
  const Direction out = direction_at(45 * degree, 165 * degree);
  const auto truth = brushed(45);
  truth->specular.fill(0.9);
  CHECK(utia_material(io::read_utia(scratch / "out.bin"))->reflect(in, out)[0] ==
        Approx(truth->reflect(in, out)[0]));
  check_refused({"ot-brdf", "-o", scratch / "out.binary"}, {"out.binary", "UTIA"});
  CHECK(!fs::exists(scratch / "out.binary"));
}

TEST_CASE("under an even sky, a render shows the albedo, with no noise") {
  const Scratch scratch;
  const Image sky = grey_picture(64, 32, [](double, double) { return 1; });
  io::write_image(scratch / "sky.hdr", sky);
  report({"ot-brdf", scratch / "sky.hdr", "--a-model", "lambert", "--b-model", "lambert",
          "--a-albedo", "0.2", "--b-albedo", "0.8", "-o", scratch / "ball.png"});
  const Image ball = io::read_image(scratch / "ball.png");
  const float expected = linear_to_srgb(1 - std::exp(-0.8F * 0.5F));
  float worst = 0;
  for (int k = 200; k < 824; ++k) worst = std::max(worst, std::abs(ball.at(k, k)[1] - expected));
  CHECK(worst < 2.0F / 255);
}

TEST_CASE("inference reports weights and PSNR") {
  const Scratch scratch;
  const auto sample = report({"ot-brdf", "--mode", "infer", "--remove", "0.95"});
  CHECK(sample["psnr"] > sample["linear_psnr"]);
  const std::string soft = save_utia(scratch, "soft.bin", *ggx(0.5, 0.5, 0.8, Colour::Zero()));
  const std::string flat = save_utia(scratch, "flat.bin", *matte(Colour::Constant(0.5)));
  const auto result =
      report({"ot-brdf", soft, flat, soft, "--mode", "infer", "-o", scratch / "out.bin"});
  CHECK(result["weights"][1] > 0.9);
  CHECK(material_error(*utia_material(io::read_utia(scratch / "out.bin")),
                       *ggx(0.5, 0.5, 0.8, Colour::Zero()), direction_at(0.5, 0)) < 0.15);

  check_refused({"ot-brdf", soft, flat, soft, "--json"}, {"--mode infer"});
  check_refused({"ot-brdf", soft, "--mode", "infer", "--json"}, {"database"});
  check_refused({"ot-brdf", soft, flat, "--mode", "infer", "--weights", "1,2", "--json", "--quiet"},
                {"weights"});
  check_refused({"ot-brdf", scratch.write("x.bsdf", "no"), soft, "--json"}, {"x.bsdf", "RGL"});
  check_refused({"ot-brdf", soft, flat, "-o", soft}, {"would replace"});
}

TEST_CASE("a mesh turns from red to blue in a video") {
  const Scratch scratch;
  io::write_mesh(scratch / "table.obj", table_mesh(1, 0.6, 1));
  report({"ot-brdf", save_utia(scratch, "red.bin", *matte({0.8, 0.05, 0.05})),
          scratch / "table.obj", save_utia(scratch, "blue.bin", *matte({0.05, 0.05, 0.8})), "--fps",
          "1", "--duration", "1", "--hold", "0", "--particles", "200", "-o", scratch / "%d.png"});
  std::vector<fs::path> frames;
  for (const auto& entry : fs::directory_iterator(scratch.path())) {
    if (entry.path().extension() == ".png") frames.push_back(entry.path());
  }
  std::ranges::sort(frames);
  REQUIRE(frames.size() == 2);
  for (const int k : {0, 1}) {
    const auto leads = [k](auto pixel) { return pixel[2 * k] > pixel[2 - 2 * k] + 0.2; };
    CHECK(find_pixels(io::read_image(frames[k]), 0, 0, 720, 720, leads).count > 40'000);
  }
}

TEST_CASE(
    "in the window, time turns the highlight as the true material's, and the knob moves the lamp") {
  const Scratch scratch;
  Screen screen({"ot-brdf"});
  const auto is_like = [](int column) {
    return [column](const Image& image) {
      return std::abs(streak_angle(image, 2) - streak_angle(image, column)) < 4;
    };
  };
  CHECK(screen.shows(is_like(4)));
  CHECK(!is_like(3)(screen.picture()));
  screen.drag(772, 764, 979, 764);
  CHECK(screen.shows(is_like(3)));
  screen.drag(400, 420, 400, 430);
  CHECK(screen.shows(
      [](const Image& image) { return find_pixels(image, 880, 290, 1070, 480, white).y > 405; }));
  CHECK(screen.copies("--lamp-elevation -"));

  screen.enter_path("ctrl+o", scratch.write("broken.bsdf", "no"));
  CHECK(screen.shows(has_error));
  screen.enter_path("ctrl+s", scratch / "out.bin");
  CHECK(eventually([&] { return fs::exists(scratch / "out.bin"); }));
  screen.drag(230, 187, 230, 187);
  CHECK(screen.copies("--mode infer"));
  CHECK(screen.shows([](const Image& image) {
    return find_pixels(image, 800, 30, 1030, 260, [](auto pixel) {
             return pixel[0] > pixel[2] + 0.2;
           }).count > 15'000;
  }));
  CHECK(screen.comes_to_rest());
  CHECK(screen.quit() == 0);
}
