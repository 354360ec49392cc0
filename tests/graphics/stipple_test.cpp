#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <numbers>
#include <numeric>
#include <random>

#include "ot/graphics/stipple_motion.hpp"
#include "ot/io/image.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/pictures.hpp"

using namespace ot;
using namespace ot::test;

namespace {

constexpr float pi = std::numbers::pi_v<float>;

double share_on_left(const Stipple& result) {
  return static_cast<double>(
             std::ranges::count_if(result.dots, [](const Dot& dot) { return dot.x < 0; })) /
         static_cast<double>(result.dots.size());
}

/// The L1 distance between the shares of dots and of darkness in a grid of 8 by 8.
double tone_error(const Image& picture, const Stipple& result) {
  std::array<double, 64> ink{};
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      ink[y * 8 / picture.height * 8 + x * 8 / picture.width] += 1 - luma(picture.at(x, y));
    }
  }
  const double total = std::reduce(ink.begin(), ink.end());
  for (const Dot& dot : result.dots) {
    const auto cell = [](float position) {
      return std::min(7, static_cast<int>((position + 0.5) * 8));
    };
    ink[cell(dot.y / result.height) * 8 + cell(dot.x / result.width)] -=
        total / static_cast<double>(result.dots.size());
  }
  return std::transform_reduce(ink.begin(), ink.end(), 0.0, std::plus{},
                               [&](double left) { return std::abs(left) / total; });
}

bool paths_cross(const Move& a, const Move& b) {
  const auto side = [](const Move& line, const Mark& point) {
    return double{line.to.x - line.from.x} * (point.y - line.from.y) -
           double{line.to.y - line.from.y} * (point.x - line.from.x);
  };
  return side(a, b.from) * side(a, b.to) < -1e-14 && side(b, a.from) * side(b, a.to) < -1e-14;
}

std::vector<Move> first_step(const Image& a, const Image& b, int count, Cost cost,
                             const MarkStyle& style = {}) {
  const std::array loop{stipple(a, {.count = count}), stipple(b, {.count = count, .seed = 1})};
  const Matching there = match_optimally(loop[0], loop[1], cost);
  return moves(loop, std::array{there, reversed(there)}, 0, style);
}

}  // namespace

TEST_CASE("halves of density 3 to 1 get three quarters and one quarter of the dots") {
  const Image halves =
      grey_picture(300, 200, [](double u, double) { return u < 0.5 ? 0.25 : 0.75; });
  for (const int count : {500, 5000, 50'000}) {
    for (const int iterations : {0, 20, 100}) {
      if (count * iterations > 1'000'000) continue;
      const Stipple result = stipple(halves, {.count = count, .iterations = iterations});
      CHECK(std::ssize(result.dots) == count);
      CHECK(std::abs(share_on_left(result) - 0.75) < 0.02);
    }
  }
  const Stipple even = stipple(halves, {.count = 2000, .spacing = Spacing::blue_noise});
  CHECK(even.dots.size() == 2000);
  CHECK(std::abs(share_on_left(even) - 0.75) < 0.005);
  const auto share = [&](const Tone& tone) {
    return share_on_left(stipple(halves, {.count = 4000, .tone = tone}));
  };
  CHECK(std::abs(share({.invert = true}) - 0.25) < 0.02);
  CHECK(std::abs(share({.gamma = 2}) - 0.9) < 0.02);
  CHECK(std::abs(share({.contrast = 0.5}) - 0.625) < 0.02);
  CHECK(share({.brightness = 0.25}) == 1);
}

TEST_CASE("what cannot be stippled gets a clear message") {
  Image white = grey_picture(9, 9, [](double, double) { return 1; });
  CHECK_INPUT_ERROR(stipple(white), "all white");
  white.at(4, 4)[0] = white.at(4, 4)[3] = 0;
  CHECK_INPUT_ERROR(stipple(white), "transparent");
  CHECK_INPUT_ERROR(stipple(Image()), "empty");
  CHECK_INPUT_ERROR(stipple(Image(2, 2), {.count = max_stipple_dots + 1}), "200000");
}

TEST_CASE("any picture gets exactly its dots, inside its frame") {
  std::mt19937 random(1);
  for (int round = 0; round < 60; ++round) {
    const int width = 1 + static_cast<int>(random() % (round % 3 == 0 ? 3 : 300));
    const int height = 1 + static_cast<int>(random() % (round % 4 == 0 ? 3 : 300));
    Image picture = grey_picture(
        width, height, [&](double, double) { return random() % (1 + round * round) != 0; });
    picture.at(0, 0)[1] = 0;
    const int count = 1 + static_cast<int>(random() % (round % 5 == 0 ? 4 : 1500));
    const Stipple result = stipple(picture, {.count = count, .iterations = 5, .seed = random()});
    CHECK(std::ssize(result.dots) == count);
    CHECK(std::ranges::all_of(result.dots, [&](const Dot& dot) {
      return std::abs(dot.x) <= result.width / 2 && std::abs(dot.y) <= result.height / 2 &&
             std::isfinite(dot.angle + dot.ink + dot.colour[0]);
    }));
  }
}

TEST_CASE("dots are evenly spaced, and the same at any thread count") {
  const Image flat(64, 64);
  const Stipple result = stipple(flat, {.count = 2000});
  double closest = 1;
  for (const Dot& a : result.dots) {
    for (const Dot& b : result.dots) {
      if (&a != &b) closest = std::min<double>(closest, std::hypot(a.x - b.x, a.y - b.y));
    }
  }
  CHECK(closest > 0.7 * std::sqrt(2 / std::sqrt(3.0) / 2000));  // Of a honeycomb's spacing.
  const Stipple serial = tbb::task_arena(1).execute([&] { return stipple(flat, {.count = 2000}); });
  CHECK(std::ranges::equal(result.dots, serial.dots, {}, &Dot::x, &Dot::x));
  CHECK(!std::ranges::equal(result.dots, stipple(flat, {.count = 2000, .seed = 1}).dots, {},
                            &Dot::x, &Dot::x));
}

TEST_CASE("strokes follow contours and turn the short way") {
  const auto stripes = [](double angle) {
    return grey_picture(300, 300, [=](double u, double v) {
      return 0.5 + 0.4 * std::sin(40 * (v * std::cos(angle) - u * std::sin(angle)));
    });
  };
  int short_turns = 0;
  for (const Move& move :
       first_step(stripes(1.4), stripes(-1.4), 3000, Cost::sqeuclidean, {.strokes = true})) {
    REQUIRE(std::abs(move.to.angle - move.from.angle) <= pi / 2 + 1e-6F);
    const bool starts_along = std::abs(std::remainder(move.from.angle - 1.4F, pi)) < 0.1;
    const bool passes_upright = std::abs(std::cos(move.at(0.5).angle)) < 0.1;
    if (starts_along && passes_upright && move.from.half_length > move.from.radius) ++short_turns;
  }
  CHECK(short_turns > 2850);
}

TEST_CASE("a disc moves rigidly onto its translate, at a fraction of a random matching's cost") {
  const Stipple a = stipple(disc_picture(0.4, 0.5), {.count = 1000});
  const Stipple b = stipple(disc_picture(0.6, 0.5), {.count = 1000});
  CHECK(std::abs(match_optimally(a, b).cost - 0.04) < 0.0005);
  CHECK(std::abs(match_randomly(a, b, Cost::sqeuclidean, 0).cost - (0.04 + 0.15 * 0.15)) < 0.002);
}

TEST_CASE("Euclidean paths never cross, and under the squared cost dots never meet") {
  const Image ramp = grey_picture(50, 80, [](double u, double) { return u; });
  const std::vector<Move> straight = first_step(ramp, disc_picture(0.5, 0.6), 300, Cost::euclidean);
  const std::vector<Move> smooth = first_step(ramp, disc_picture(0.5, 0.6), 300, Cost::sqeuclidean);
  int crossings = 0;
  double least_product = 1;
  for (std::size_t i = 0; i < 300; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (paths_cross(straight[i], straight[j])) ++crossings;
      const Move& a = smooth[i];
      const Move& b = smooth[j];
      least_product =
          std::min<double>(least_product, (a.from.x - b.from.x) * (a.to.x - b.to.x) +
                                              (a.from.y - b.from.y) * (a.to.y - b.to.y));
    }
  }
  CHECK(crossings == 0);
  CHECK(least_product > -1e-8);
}

TEST_CASE("each step of a loop starts where the last one ended") {
  std::vector<Stipple> loop;
  for (const double u : {0.2, 0.5, 0.8})
    loop.push_back(stipple(disc_picture(u, u), {.count = 100}));
  std::vector<Matching> matchings(3);
  for (int k = 0; k < 3; ++k) matchings[k] = match_optimally(loop[k], loop[(k + 1) % 3]);
  for (int k = 0; k < 2; ++k) {
    CHECK(std::ranges::equal(moves(loop, matchings, k, {}), moves(loop, matchings, k + 1, {}),
                             [](const Move& a, const Move& b) { return a.at(1).x == b.at(0).x; }));
  }
  CHECK_INPUT_ERROR(moves(loop, matchings, 3, {}), "do not agree");
}

TEST_CASE("stipples of real photographs keep their tone" * doctest::skip(no_data())) {
  for (const char* name : {"portraits/camera.png", "scenes/china.jpg", "awkward/Landscape_6.jpg"}) {
    const Image picture = io::read_image(data("photos") / name, 1024);
    CHECK(tone_error(picture, stipple(picture)) < 0.03);
  }
}
