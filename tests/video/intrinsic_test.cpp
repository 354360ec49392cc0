#include <oneapi/tbb/task_arena.h>

#include "support/clips.hpp"
#include "support/errors.hpp"
#include "support/layers.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

namespace {

constexpr int width = 200;
constexpr int height = 120;

Layers split(const VideoFrame& frame, const std::vector<Stroke>& strokes = {},
             const IntrinsicOptions& options = {}) {
  return IntrinsicSolver(options).next(frame.rgb, true, strokes);
}

/// A sandy wall with a few coloured studs for the flow to hold on to, moved right by `shift`.
VideoFrame wall(int shift = 0) {
  VideoFrame frame{{Plane::Constant(height, width, 0.8F), Plane::Constant(height, width, 0.7F),
                    Plane::Constant(height, width, 0.55F)}};
  for (int k = 0; k < 48; ++k)
    frame.rgb[k % 3].block(2 + k / 8 * 22, 4 + k % 8 * 21 + shift, 4, 4) = 0.2F;
  return frame;
}

/// Scales the light on a square about (x, y), with a hard edge.
VideoFrame shaded(VideoFrame frame, int x, int y, int side, float light = 0.3F) {
  for (Plane& plane : frame.rgb) {
    auto part = plane.block(y - side / 2, x - side / 2, side, side);
    part =
        part.unaryExpr([&](float value) { return linear_to_srgb(light * srgb_to_linear(value)); });
  }
  return frame;
}

Stroke dab(Brush brush, int x, int y, float radius) {
  return {
      brush, 0, radius / width, {0.9F, 0.1F, 0.1F}, {{(x + 0.5F) / width, (y + 0.5F) / height}}};
}

/// The light at (x, y), over that 13 pixels to its left.
float darkening(const Layers& layers, int x, int y) {
  return std::pow(layers.shading(y, x) / layers.shading(y, x - 13), Layers::gamma);
}

}  // namespace

TEST_CASE("the table's steps are stationary points of Eq. 3.6, and part at the edge") {
  for (const double p : {0.3, 0.5, 0.8}) {
    const IntrinsicOptions options{.edge = 0.1, .sparsity = p};
    CHECK(std::abs(reflectance_step(0.095, options)) < 1e-6);
    CHECK(reflectance_step(0.105, options) > 0.01);
    CHECK(reflectance_step(-0.4, options) == -reflectance_step(0.4, options));
    // There 2 (i − r) = β p r^(p − 1), with one β for every i.
    const auto beta = [&](double step) {
      const double r = reflectance_step(step, options);
      return 2 * (step - r) / p / std::pow(r, p - 1);
    };
    CHECK(beta(0.15) == Approx(beta(1.5)).scale(0));
  }
  CHECK(reflectance_step(0.3, {.edge = 0.1, .sparsity = 1}) == Approx(0.2));
  CHECK_INPUT_ERROR(IntrinsicSolver({.sparsity = 0}), "sparsity");
}

TEST_CASE("the layers multiply to the input at any size, black and clipped pixels included") {
  for (const auto& [columns, rows] :
       {std::pair{1, 1}, {33, 17}, {2, 300}, {1500, 1}, {1058, 793}}) {
    CAPTURE(columns);
    VideoFrame frame = clouds(columns, rows, columns, 30);
    for (Plane& plane : frame.rgb) plane = (3 * plane - 1).max(0).min(1);
    IntrinsicSolver solver;
    for (int k = 0; k < 2; ++k) {
      const Layers layers =
          solver.next(frame.rgb, k == 0, std::array{dab(Brush::reflectance, 9, 9, 20)});
      const Layers stored = layers.storable();
      const Layers linear = layers.linear();
      CHECK(stored.shading.maxCoeff() <= 1);
      for (int c = 0; c < 3; ++c) {
        CHECK(stored.reflectance[c].maxCoeff() < 1 + 1e-6);
        for (const Layers* pair : {&layers, &stored})
          CHECK((pair->product()[c] - frame.rgb[c]).abs().maxCoeff<Eigen::PropagateNaN>() < 1e-6);
        CHECK((linear.product()[c] - frame.rgb[c].unaryExpr(&srgb_to_linear)).abs().maxCoeff() <
              1e-5);
      }
    }
    CHECK((tbb::task_arena(1).execute([&] { return split(frame); }).shading == split(frame).shading)
              .all());
  }
}

TEST_CASE(
    "on the drawn scene it beats the best colour Retinex, and is three times as steady as frame by "
    "frame") {
  for (const int first : {0, 130}) {
    CAPTURE(first);
    std::vector<SceneLayers> truths;
    Frames frames;
    for (int k = 0; k < 20; ++k)
      frames.push_back(recorded(truths.emplace_back(draw_scene(first + k, 448, 252)), 0, k));
    const LayerScores ours = score_layers(truths, frames, {});
    const LayerScores alone = score_layers(truths, frames, {.temporal = 0});
    const double retinex = best_retinex(truths, frames);
    MESSAGE("error ", ours.error, " against ", retinex, "; warping ", ours.warping, " against ",
            alone.warping);
    CHECK(ours.error < retinex);
    CHECK(ours.error < score_layers(truths, frames, {.nonlocal = 0}).error);
    CHECK(ours.warping < alone.warping / 3);
  }
}

TEST_CASE("a stroke moves a hard shadow to the shading, on like patches too, and on later frames") {
  const IntrinsicOptions local{.nonlocal = 0, .reach = 5, .spreads = false};
  const auto frame = [](int shift) {
    return shaded(shaded(wall(shift), 60 + shift, 37, 10), 144 + shift, 81, 10);
  };
  const std::vector strokes{dab(Brush::reflectance, 60, 37, 10)};
  CHECK(darkening(split(frame(0), {}, local), 60, 37) > 0.8);
  CHECK(darkening(split(frame(0), strokes, local), 60, 37) == Approx(0.3).epsilon(0.1));
  CHECK(darkening(split(frame(0), strokes, local), 144, 81) > 0.8);
  CHECK(darkening(split(frame(0), strokes, {.nonlocal = 0}), 144, 81) == Approx(0.3).epsilon(0.1));

  IntrinsicSolver solver(local);
  solver.next(frame(0).rgb, true, strokes);
  for (int k = 1; k <= 6; ++k) {
    const Layers layers = solver.next(frame(3 * k).rgb, false);
    CHECK(darkening(layers, 60 + 3 * k, 37) < 0.45);
    CHECK((layers.marks.size() > 0 && layers.marks(37, 60 + 3 * k) == 1 &&
           layers.marks(37, 47 + 3 * k) == 0) == (k <= 5));
  }
  INFO("a cut forgets the strokes and the past");
  CHECK((solver.next(frame(0).rgb, true).shading == split(frame(0), {}, local).shading).all());
}

TEST_CASE("a stroke moves a faint pattern to the reflectance") {
  const VideoFrame frame = shaded(wall(), 60, 37, 10, 0.85F);
  CHECK(darkening(split(frame, {}, {.nonlocal = 0}), 60, 37) < 0.9);
  CHECK(darkening(split(frame, {dab(Brush::shading, 60, 37, 11)}, {.nonlocal = 0}), 60, 37) > 0.98);
}

TEST_CASE("paint keeps the shadow on it, and softening keeps the pattern") {
  const VideoFrame frame = shaded(wall(), 60, 37, 10);
  const Stroke shadow = dab(Brush::reflectance, 60, 37, 10);
  Layers painted = split(frame, {shadow, dab(Brush::paint, 58, 37, 18)});
  repaint(painted);
  const Colours result = painted.product();
  CHECK(result[0](37, 47) == Approx(9 * result[1](37, 47)));
  CHECK(result[0](37, 60) < 0.7 * result[0](37, 47));
  CHECK(result[0](100, 180) == Approx(frame.rgb[0](100, 180)));

  for (const bool locally : {false, true}) {
    Layers soft = split(frame, {shadow, dab(Brush::soften, 60, 37, 20)});
    soften_shadows(soft, 0.015, locally);
    const Plane green = soft.product()[1];
    CHECK(green(37, 54) - green(37, 55) < 0.25 * (frame.rgb[1](37, 54) - frame.rgb[1](37, 55)));
    CHECK(green(3, 24) - green(3, 25) == Approx(0.5).epsilon(0.02));
  }
}

TEST_CASE(
    "composited shadows merge, where plain pasting or multiplying would lose or double them") {
  const Plane grey = Plane::Constant(height, width, 0.6F);
  Layers back{{grey, grey, grey}, Plane::Ones(height, width)};
  back.shading.middleCols(20, 20) = 0.5F;
  // The same light, split with another constant.
  Layers front{{grey / 2, grey / 2, grey / 2}, 2 * Plane::Ones(height, width)};
  front.shading.middleCols(30, 20) = 1;
  front.reflectance[0].middleCols(60, 10) = 0.1F;
  Plane matte = Plane::Zero(height, width);
  matte.leftCols(100) = 1;
  composite(back, front, matte);
  const Plane red = back.product()[0];
  for (const auto& [x, value] :
       {std::pair{10, 0.6}, {25, 0.3}, {35, 0.3}, {45, 0.3}, {65, 0.2}, {150, 0.6}})
    CHECK(red(50, x) == Approx(value).epsilon(1e-3));
}
