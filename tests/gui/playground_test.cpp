#include "ot/graphics/comparison.hpp"
#include "ot/io/array.hpp"
#include "ot/io/image.hpp"
#include "screen.hpp"
#include "support/pictures.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

namespace {

Grid bump(double place) {
  Grid grid{{150}};
  for (int x = 0; x < 150; ++x) grid.values.push_back(std::exp(-std::pow(x - place, 2) / 8));
  return grid;
}

bool is_orange(std::span<const float, 4> pixel) {
  return pixel[0] > 0.7 && pixel[2] < 0.4;
}

}  // namespace

TEST_CASE("bumps at 40 and 100 with weights 0.3 and 0.7 have a mean of 82 in every method") {
  const Scratch scratch;
  io::write_array(scratch / "a.csv", bump(40));
  io::write_array(scratch / "b.npy", bump(100));
  const auto fields = report({"ot-playground", scratch / "a.csv", scratch / "b.npy", "--methods",
                              "all", "-t", "0.7", "-o", scratch / "out.npy"});
  const Array all = io::read_array(scratch / "out.npy");
  REQUIRE(all.shape == std::vector<std::size_t>{11, 150});
  for (int k = 0; k < 11; ++k) {
    const auto& method = fields["methods"][k];
    INFO(method.dump());
    const Vector masses = Vector::Map(&all.values[150 * k], 150);
    CHECK(masses.sum() == Approx(1));
    // The Fisher geodesic does not move its mean at one speed.
    if (method["name"] != "fisher")
      CHECK(std::abs(masses.dot(Vector::LinSpaced(150, 0, 149)) - 82) < 0.1);
    if (method["cost"].is_null()) continue;
    CHECK(method["cost"].get<double>() == Approx(3600).epsilon(0.02));
    CHECK(masses.segment(72, 21).sum() > 0.97);
  }
}

TEST_CASE("every method copes with single cells") {
  for (const std::vector<std::size_t>& shape : {std::vector<std::size_t>{32}, {4, 8}}) {
    std::vector<Grid> spikes(2, {shape, std::vector<double>(32)});
    spikes[0].values[3] = spikes[1].values[28] = 1;
    for (int k = 0; k <= static_cast<int>(Technique::exponential); ++k) {
      CAPTURE(k);
      const auto solver = make_interpolator(static_cast<Technique>(k), spikes);
      CHECK(solver->at({}).sum() == Approx(1));
      CHECK(solver->status == Status::converged);
    }
  }
}

TEST_CASE("in the plane, every transport method carries three discs to the disc between them") {
  const auto disc = [](const Eigen::Vector2d& centre) {
    Grid grid{{40, 48}};
    for (int y = 0; y < 40; ++y) {
      for (int x = 0; x < 48; ++x)
        grid.values.push_back(
            std::clamp((7 - (Eigen::Vector2d(y, x) - centre).norm()) / 3, 0.0, 1.0));
    }
    return grid;
  };
  const Vector expected = normalized_masses(disc({19, 21}), "disc");
  for (const Technique technique : {Technique::exact, Technique::debiased, Technique::sliced,
                                    Technique::radon, Technique::semidiscrete}) {
    CAPTURE(technique);
    const auto solver =
        make_interpolator(technique, {disc({12, 12}), disc({24, 36}), disc({28, 24})});
    CHECK((solver->at(Vector{{2, 1, 1}}) - expected).lpNorm<1>() < 0.08);
    const Coupling coupling = solver->coupling();
    CHECK(*coupling.cost == Approx(720).epsilon(0.002));
    double miss = 0;
    for (const Shipment& move : coupling.moves)
      miss += move.mass * (move.to - move.from - Eigen::Vector2d(12, 24)).norm();
    CHECK(miss < 1);
  }
}

TEST_CASE("every view is drawn headless, and bad usage is refused") {
  const Scratch scratch;
  const std::string drawing = scratch / "drawing.png";
  io::write_image(drawing, disc_picture(0.2, 0.5));
  const auto orange = [&](const Arguments& more) {
    Arguments arguments{"ot-playground", "--methods", "exact", "-o", scratch / "out.png"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    report(arguments);
    const Image image = io::read_image(scratch / "out.png");
    Patch patch = find_pixels(image, 0, 0, image.width, image.height, is_orange);
    patch.x /= image.width;
    return patch;
  };
  CHECK(orange({drawing, "--b", "disc", "-t", "0"}).x == Approx(0.2).epsilon(0.02));
  CHECK(orange({drawing, "--b", "disc", "-t", "0.5"}).x == Approx(0.43).epsilon(0.02));
  CHECK(orange({"--show", "plan"}).count > 3000);
  CHECK(orange({"--show", "plan", "--dimension", "1"}).count > 500);
  CHECK(orange({"--show", "grid", "--c", "star", "--points", "500"}).count > 20'000);
  const auto curve = report({"ot-playground", "--show", "convergence", "--methods",
                             "entropic"})["methods"][0]["convergence"];
  CHECK(curve.back()[1].get<double>() < 0.1 * curve.front()[1].get<double>());

  io::write_array(scratch / "line.csv", bump(3));
  check_refused({"ot-playground", drawing, scratch / "line.csv", "--json"},
                {"drawing.png", "line.csv"});
  check_refused({"ot-playground", "--methods", "exact,magic", "--json"}, {"--methods", "fluid"});
  check_refused({"ot-playground", "--a", "blank", "--json"}, {"blank"});
  check_refused({"ot-playground", "--c", "disc", "--methods", "fluid", "--json"}, {"two"});
  check_refused({"ot-playground", "--weights", "1,2,3", "--json"}, {"--weights"});
}

TEST_CASE("in the window, a drawn distribution is interpolated, and a method can be added") {
  Screen screen({"ot-playground", "--a", "blank", "--methods", "exact", "-t", "0"});
  const auto orange = [](const Image& image) {
    return find_pixels(image, 300, 220, 1280, 730, is_orange).count;
  };
  CHECK(screen.shows([](const Image& image) { return luma(image.at(892, 137)) > 0.8; }));
  CHECK(orange(screen.picture()) == 0);
  screen.drag(650, 80, 730, 150);
  CHECK(screen.shows([&](const Image& image) { return orange(image) > 5000; }));
  CHECK(screen.copies("--strokes 0,"));
  screen.drag(58, 426, 58, 426);
  CHECK(screen.copies("--methods linear,exact"));
  screen.xdotool({"key", "ctrl+z"});
  CHECK(screen.shows([&](const Image& image) { return orange(image) == 0; }));
  CHECK(screen.comes_to_rest());
  CHECK(screen.quit() == 0);
}

TEST_CASE("a rehearsal reports its pictures in order, and refuses an unknown option") {
  const Screen screen({"ot-playground", "--methods", "linear"});
  const auto rehearse = [&](const std::string& move) {
    return screen.run({"ot-playground", "--methods", "entropic", "--rehearse", move});
  };
  CHECK(rehearse("blur 3").out == "picture\nfinished\nmoved\nsettled\n");
  CHECK(rehearse("blurr 3").status == 2);
}
