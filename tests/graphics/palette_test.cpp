#include "ot/graphics/palette.hpp"

#include <set>

#include "ot/io/image.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/pictures.hpp"

using namespace ot;
using namespace ot::test;

namespace {

enum class Way { entropic, exact, sliced, gaussian, partial };
/// Those that take the whole of the reference.
constexpr std::array ways{Way::entropic, Way::exact, Way::sliced, Way::gaussian};

Regrade find(const Image& photo, const Image& reference, Way way, int bins = 48) {
  const Palette source = palette_of(photo);
  const Palette target = palette_of(reference);
  Regrade result = way == Way::entropic ? project_palette(source, {&target, 1}, {.bins = bins})
                   : way == Way::exact  ? match_palette(source, target, {}, 2000)
                   : way == Way::gaussian
                       ? match_moments(source, target)
                       : slice_palette(source, target, {}, 100, way == Way::partial ? 0.5 : 1);
  REQUIRE(result.status == Status::converged);
  return result;
}

Image graded(Image photo, const Image& reference, Way way, int bins = 48) {
  apply_lut(find(photo, reference, way, bins).lut, photo);
  return photo;
}

Image ramp(double from, double to, int depth) {
  return grey_picture(
      1024, 64, [=](double u, double) { return std::lerp(from, to, u); }, depth);
}

std::size_t count_levels(const Image& image) {
  std::set<long> levels;
  for (std::size_t i = 1; i < image.pixels.size(); i += 4)
    levels.insert(std::lround(255 * std::clamp(image.pixels[i], 0.0F, 1.0F)));
  return levels.size();
}

}  // namespace

TEST_CASE("a photo matched to itself is unchanged, black and white included") {
  for (const Way way : ways) {
    for (const Image& photo : {scene_picture(0.6, 0.4, 0.3), ramp(0, 1, 8), Image(3, 3)}) {
      CHECK(largest_difference(graded(photo, photo, way), photo) < 0.5);
    }
  }
}

TEST_CASE("a photo takes the colours of a reference of another size") {
  for (const Way way : ways) {
    const Image reference = scene_picture(0.3, 0.5, 0.7, 200);
    CHECK(largest_difference(graded(scene_picture(0.6, 0.4, 0.3), reference, way),
                             scene_picture(0.3, 0.5, 0.7)) < 3);
  }
}

TEST_CASE("grey and flat photos give finite colours with the reference's mean") {
  const Image flat = grey_picture(1, 1, [](double, double) { return 0.5; });
  const Image colourful = scene_picture(0.7, 0.4, 0.25);
  for (const Way way : ways) {
    for (const auto& [photo, reference] :
         {std::pair{flat, colourful}, {ramp(0.2, 0.9, 8), colourful}, {colourful, flat}}) {
      Image grey = photo;
      grey.grey = photo.width != colourful.width;
      const Image result = graded(grey, reference, way);
      CHECK(!result.grey);
      for (int c = 0; c < 3; ++c)
        CHECK(std::abs(mean_channel(result, c) - mean_channel(reference, c)) < 0.02);
    }
  }
}

TEST_CASE("partial transfer leaves out the colours that the photo has no use for") {
  const Image photo = scene_picture(0.6, 0.4, 0.3);
  Image reference = scene_picture(0.55, 0.5, 0.3);
  for (std::size_t i = 0; i < reference.size(); i += 3)
    std::ranges::copy(std::array{0, 0, 1}, &reference.pixels[4 * i]);
  CHECK(std::abs(mean_channel(graded(photo, reference, Way::partial), 2) - 0.3) < 0.03);
  CHECK(mean_channel(graded(photo, reference, Way::sliced), 2) > 0.45);
  for (const Image& same : {photo, ramp(0, 1, 8), Image(3, 3)})
    CHECK(largest_difference(graded(same, same, Way::partial), same) < 0.5);
}

TEST_CASE("a flat photo stays flat") {
  const Image flat = grey_picture(
      20, 20, [](double, double) { return 0.5; }, 8);
  for (const Way way : ways) CHECK(count_levels(graded(flat, ramp(0, 1, 8), way)) == 1);
}

TEST_CASE("transparent pixels do not count, and alpha survives") {
  Image photo = scene_picture(0.6, 0.4, 0.3);
  Image littered = photo;
  for (int x = 0; x < photo.width; ++x) {
    for (int y = 0; y < 30; ++y) {
      photo.at(x, y)[3] = littered.at(x, y)[3] = y < 20 ? 0 : 0.25;
      if (y < 20) littered.at(x, y)[1] = 1;
    }
  }
  for (const Way way : ways) {
    CHECK(find(littered, littered, way).lut.nodes == find(photo, photo, way).lut.nodes);
    CHECK(mean_channel(graded(photo, ramp(0, 1, 8), way), 3) == mean_channel(photo, 3));
  }
  Image clear(1, 1);
  clear.at(0, 0)[3] = 0;
  CHECK_INPUT_ERROR(palette_of(clear), "transparent");
}

TEST_CASE("a ramp over an eighth of the range stretches to all of it, with no bands") {
  for (const Way way : ways) {
    CAPTURE(way);
    CHECK(count_levels(
              graded(ramp(0.4375, 0.5625, 16), ramp(0, 1, 16), way, PaletteOptions{}.bins)) >= 250);
    const Image dithered =
        graded(ramp(0.4375, 0.5625, 8), ramp(0, 1, 16), way, PaletteOptions{}.bins);
    CHECK(count_levels(dithered) >= 250);
  }
}

TEST_CASE("a flat sky is not stretched until its noise shows") {
  const Image photo =
      grey_picture(256, 64, [](double u, double v) { return v < 0.5 ? 0.85 + 0.05 * u : 0.8 * u; });
  for (const Way way : ways) {
    const ColourLut lut = find(photo, ramp(0, 1, 16), way).lut;
    CHECK(lut({0.9F, 0.9F, 0.9F})[1] - lut({0.85F, 0.85F, 0.85F})[1] < 0.1);
  }
}

TEST_CASE("the closest barycenter of shifted looks has the weights of the shift") {
  const std::array references{palette_of(scene_picture(0.7, 0.3, 0.3)),
                              palette_of(scene_picture(0.3, 0.7, 0.3)),
                              palette_of(scene_picture(0.3, 0.3, 0.7))};
  const Image photo = scene_picture(0.5, 0.42, 0.38);
  const Regrade best = project_palette(palette_of(photo), references, {.bins = 40});
  REQUIRE(best.status == Status::converged);
  for (const auto& [k, weight] : {std::pair{0, 0.5}, {1, 0.3}, {2, 0.2}})
    CHECK(std::abs(best.weights[k] - weight) < 0.01);

  const Regrade by_hand =
      project_palette(palette_of(photo), references, {.bins = 40, .weights = {0, 3, 1}});
  CHECK(by_hand.weights == std::vector{0.0, 0.75, 0.25});
  Image result = photo;
  apply_lut(by_hand.lut, result);
  CHECK(largest_difference(result, scene_picture(0.3, 0.6, 0.4)) < 3);
  CHECK_INPUT_ERROR(project_palette(palette_of(photo), {}), "references");
}

TEST_CASE("tables of real photos are smooth over the whole cube" * doctest::skip(no_data())) {
  const auto read = [](const char* name) { return io::read_image(data("photos") / name, 400); };
  for (const auto& [photo, reference] : {std::pair{"scenes/china.jpg", "dusk/EveningGlow.jpg"},
                                         {"portraits/astronaut.png", "blue/Storm.jpg"},
                                         {"blue/Aqua.jpg", "warm/Garden.jpg"}}) {
    const ColourLut lut = find(read(photo), read(reference), Way::entropic).lut;
    float steepest = 0;
    for (const int stride : {1, 33, 33 * 33}) {
      for (int node = 0; node < 33 * 33 * 33; ++node) {
        if (node / stride % 33 == 32) continue;
        for (int c = 0; c < 3; ++c)
          steepest =
              std::max(steepest, 32 * std::abs(lut.nodes[node + stride][c] - lut.nodes[node][c]));
      }
    }
    CAPTURE(photo);
    CHECK(steepest < 4);
  }
}
