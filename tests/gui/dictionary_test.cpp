#include <Eigen/Core>
#include <numeric>

#include "ot/io/array.hpp"
#include "ot/io/grid.hpp"
#include "ot/io/image.hpp"
#include "screen.hpp"
#include "support/pictures.hpp"

using namespace ot;
using namespace ot::test;
namespace fs = std::filesystem;

namespace {

std::string write_bumps(const Scratch& scratch, const char* name,
                        const std::vector<double>& places) {
  Array rows{{places.size(), 60}};
  for (const double place : places) {
    for (int x = 0; x < 60; ++x) rows.values.push_back(std::exp(-std::pow(x - place, 2) / 18));
  }
  io::write_array(scratch / name, rows);
  return scratch / name;
}

}  // namespace

TEST_CASE("a folder of pictures gives a folder whose reconstructions have the reported PSNR") {
  const Scratch scratch;
  fs::create_directory(scratch / "discs");
  for (int k = 0; k < 5; ++k)
    io::write_image(scratch / "discs" / (std::to_string(k) + ".png"),
                    io::reduce_image(disc_picture(0.3 + 0.1 * k, 0.5), 32));
  const auto fields = report(
      {"ot-dictionary", scratch / "discs", "--invert", "--atoms", "2", "-o", scratch / "out"});
  for (const auto& linear : fields["linear_psnr"]) CHECK(fields["psnr"] > linear.get<double>() + 5);
  const Array found = io::read_array(scratch / "out/reconstructions.npy");
  double peak = 0;
  double error = 0;
  for (std::size_t k = 0; k < 5; ++k) {
    const Array input = io::read_grid(scratch / "discs" / (std::to_string(k) + ".png"), true);
    const double total = std::reduce(input.values.begin(), input.values.end());
    for (std::size_t i = 0; i < input.values.size(); ++i) {
      peak = std::max(peak, input.values[i] / total);
      error += std::pow(input.values[i] / total - found.values.at(k * input.values.size() + i), 2) /
               found.values.size();
    }
  }
  CHECK(fields["psnr"].get<double>() == doctest::Approx(10 * std::log10(peak * peak / error)));
  CHECK(io::read_array(scratch / "out/weights.npy").shape == std::vector<std::size_t>{5, 2});
  CHECK(io::read_image(scratch / "out/atoms.png").width == 64);
}

TEST_CASE("a run resumes from its checkpoint, and new data is coded on the result") {
  const Scratch scratch;
  const std::string bumps = write_bumps(scratch, "bumps.csv", {10, 20, 30, 40, 50});
  const std::string checkpoint = scratch / "run.json";
  report({"ot-dictionary", bumps, "--atoms", "2", "--checkpoint", checkpoint, "--max-steps", "7",
          "-o", scratch / "out"},
         3);
  CHECK(!fs::exists(scratch / "out"));
  const auto early = nlohmann::json::parse(read_bytes(checkpoint));
  REQUIRE(early["losses"].size() == 8);
  report({"ot-dictionary", bumps, "--checkpoint", checkpoint, "-o", scratch / "out"});
  const std::string saved = read_bytes(scratch / "out/dictionary.json");
  const auto late = nlohmann::json::parse(saved);
  CHECK(late["losses"][2] == early["losses"][2]);
  CHECK(late["losses"][7].get<double>() / early["losses"][7].get<double>() ==
        doctest::Approx(1).epsilon(0.02));
  CHECK(late["losses"].back() < 0.8 * early["losses"].back().get<double>());

  // Other data under the same name.
  const std::string fresh = write_bumps(scratch, "bumps.csv", {20, 10, 50, 40, 30});
  const auto coded = report({"ot-dictionary", fresh, "--from", scratch / "out", "--no-learn"});
  CHECK(std::abs(coded["weights"][0][0].get<double>() - late["weights"][1][0].get<double>()) <
        0.005);

  check_refused({"ot-dictionary", fresh, "--checkpoint", checkpoint, "--json"},
                {"run.json", "other inputs"});
  check_refused({"ot-dictionary", fresh, "--from", scratch / "out", "-o", scratch / "out"},
                {"dictionary.json"});
  check_refused({"ot-dictionary", "--from", checkpoint, "--json"}, {"run.json", "shape"});
  check_refused({"ot-dictionary", fresh, "--from",
                 scratch.write("cut.json", saved.substr(0, saved.size() / 2)), "--json"},
                {"cut.json", "cut short"});
  CHECK(read_bytes(scratch / "out/dictionary.json") == saved);
}

TEST_CASE("learning goes on after the trial of the reach, with every loss") {
  const Scratch scratch;
  const std::string bumps = write_bumps(scratch, "bumps.npy", {10, 20, 30, 40, 50});
  for (const char* loss : {"l2", "l1", "kl", "wasserstein"}) {
    const Arguments learn{"ot-dictionary", bumps, "--atoms", "2", "--loss", loss};
    Arguments balanced = learn;
    balanced.emplace_back("--balanced");
    CAPTURE(learn.back());
    CHECK(report(learn)["loss"] < 3 * report(balanced)["loss"].get<double>());
  }
}

TEST_CASE("a dictionary of version 1 opens, and a later one is refused") {
  const Scratch scratch;
  std::string text =
      R"({"format":"libot dictionary","version":1,"shape":[3],"loss":"kl","blur":0.1,"reach":0,
    "inputs":["a"],"fingerprint":"0","weights":[[0.5,0.5]],"losses":[1],"words":[],"vectors":[],"atoms":[[1,0,0],[0,0,1]]})";
  const std::string middle = scratch.write("middle.csv", "0,1,0\n0,2,0\n");
  CHECK(report({"ot-dictionary", middle, "--from", scratch.write("one.json", text),
                "--no-learn"})["psnr"] > 100);
  text[text.find(":1,") + 1] = '2';
  check_refused({"ot-dictionary", middle, "--from", scratch.write("two.json", text), "--json"},
                {"version 2"});
}

TEST_CASE("texts are grouped by their words, however they are saved") {
  const Scratch scratch;
  const std::string vectors =
      scratch.write("v.txt", "4 2\r\nship 0 0\r\n\r\nSail 0 1\r\nrose\t9 0\r\nlily 9 1\r\n");
  const Arguments texts{scratch.write("a.txt", "Ship, ship; SAIL!"),
                        scratch.write("b.txt", "\xEF\xBB\xBFrose\xE2\x80\x94lily\r\nlily"),
                        scratch.write("c.txt", "\xE2\x80\x9Cship\xE2\x80\x9D sail sail ship ship")};
  const auto weights = report({"ot-dictionary", texts[0], texts[1], texts[2], "--vectors", vectors,
                               "--atoms", "2", "-o", scratch / "out"})["weights"];
  const int sea = weights[0][0] > 0.5 ? 0 : 1;
  CHECK(weights[2][sea] > 0.7);
  CHECK(weights[1][sea] < 0.3);
  CHECK(read_bytes(scratch / "out/words.txt").find("lily rose") != std::string::npos);
  check_refused({"ot-dictionary", texts[0], texts[1], "--json"}, {"--vectors"});
  check_refused({"ot-dictionary", texts[0], "--vectors",
                 scratch.write("bad.txt", "ship 0 0\nsail 0 x\n"), "--json"},
                {"bad.txt", "line 2"});
}

TEST_CASE("a heartbeat traces a closed loop in the simplex" * doctest::skip(no_data())) {
  const Scratch scratch;
  Array frames{{20, 48, 48}};
  for (int k = 0; k < 20; ++k) {
    const Array frame = io::read_grid(
        test::data("dictionary/heart_SCD0000101/" + std::to_string(100 + k).substr(1) + ".png"));
    for (int i = 0; i < 48 * 48; ++i)
      frames.values.push_back(frame.values[(104 + 2 * (i / 48)) * 256 + 80 + 2 * (i % 48)]);
  }
  io::write_array(scratch / "heart.npy", frames);
  const auto weights = report({"ot-dictionary", scratch / "heart.npy"})["weights"]
                           .get<std::vector<std::array<double, 4>>>();
  const auto apart = [&](int a, int b) {
    return (Eigen::Vector4d(weights[a].data()) - Eigen::Vector4d(weights[b % 20].data())).norm();
  };
  for (int k = 0; k < 20; ++k) {
    CHECK(apart(k, k + 1) < 0.6);
    CHECK(apart(k, k + 10) > apart(k, k + 1));
  }
}

TEST_CASE("in the window, the knob makes a new image") {
  Screen screen({"ot-dictionary", "--tolerance", "0.3"});
  const auto blob = [](const Image& image) {
    return find_pixels(image, 320, 510, 620, 780, [](auto pixel) { return luma(pixel) > 0.5; });
  };
  CHECK(screen.shows([&](const Image& image) { return blob(image).count > 1000; }));
  CHECK(screen.comes_to_rest());
  const Patch before = blob(screen.picture());
  screen.drag(785, 600, 785, 640);
  CHECK(screen.shows([&](const Image& image) {
    return std::hypot(blob(image).x - before.x, blob(image).y - before.y) > 15;
  }));
  const Scratch scratch;
  screen.enter_path("ctrl+s", scratch / "out");
  CHECK(eventually([&] { return fs::exists(scratch / "out/dictionary.json"); }));
  CHECK(screen.quit() == 0);
}
