#include "ot/video/grade.hpp"

#include <Eigen/LU>

#include "ot/gaussian/gaussian.hpp"
#include "support/clips.hpp"
#include "support/errors.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

namespace {

VideoFrame tinted(VideoFrame frame, float red, float green, float blue) {
  frame.rgb = {frame.rgb[0] * red, frame.rgb[1] * green, frame.rgb[2] * blue};
  return frame;
}

VideoFrame greyed(VideoFrame frame) {
  frame.rgb.fill(luma(frame.rgb));
  return frame;
}

Tones tones_of(const VideoFrame& frame) {
  return {frame.rgb, Plane::Ones(frame.height(), frame.width())};
}

Frames graded(Frames frames, const Frames& model, const GradeOptions& options = {}) {
  const VideoGrade grade(measure_tones(clip_of(frames)), measure_tones(clip_of(model)), options);
  for (int k = 0; k < std::ssize(frames); ++k) grade.apply(k, frames[k].rgb);
  return frames;
}

const VideoFrame& scene() {
  static const VideoFrame frame = draw_scene(0, 160, 90).frame();
  return frame;
}

const VideoFrame& dusk() {
  static const VideoFrame frame = tinted(draw_scene(60, 200, 150).frame(), 0.55F, 0.7F, 1);
  return frame;
}

}  // namespace

TEST_CASE("a picture graded to itself stays, and to another takes its colours") {
  CHECK(rms(graded({scene()}, {scene()})[0], scene()) < 0.3);
  CHECK(tones_cost(tones_of(graded({scene()}, {dusk()})[0]), tones_of(dusk())) <
        0.05 * tones_cost(tones_of(scene()), tones_of(dusk())));
}

TEST_CASE(
    "grey footage is tinted, a grey model takes the colour away, and flat frames stay finite") {
  const VideoFrame toned = graded({greyed(scene())}, {dusk()})[0];
  CHECK((toned.rgb[2] - toned.rgb[0]).mean() ==
        Approx((dusk().rgb[2] - dusk().rgb[0]).mean()).epsilon(0.03));
  const VideoFrame noir = graded({scene()}, {greyed(dusk())})[0];
  CHECK(rms(noir, greyed(noir)) < 1);
  for (const float level : {0.0F, 0.5F, 1.0F}) {
    VideoFrame flat;
    flat.rgb.fill(Plane::Constant(17, 33, level));
    for (const VideoFrame& frame : {graded({flat}, {dusk()})[0], graded({scene()}, {flat})[0]}) {
      for (const Plane& plane : frame.rgb)
        CHECK((plane - 0.5F).abs().maxCoeff<Eigen::PropagateNaN>() < 0.55F);
    }
  }
}

TEST_CASE("black bars and transparent pixels do not count") {
  VideoFrame boxed;
  boxed.rgb.fill(Plane::Zero(150, 160));
  for (int c = 0; c < 3; ++c) boxed.rgb[c].middleRows(30, 90) = scene().rgb[c];
  const VideoFrame wanted = graded({scene()}, {dusk()})[0];
  CHECK(rms(part_of(graded({boxed}, {dusk()})[0], 0, 30, 160, 90), wanted) < 1);
  boxed.rgb[1].topRows(30) = 1;
  boxed.alpha = (boxed.rgb[1] < 1).cast<float>();
  CHECK(rms(part_of(graded({boxed}, {dusk()})[0], 0, 30, 160, 90), wanted) < 1);
}

TEST_CASE("a light that blinks on 1% of a still clip moves no other pixel by more than a level") {
  for (const int period : {2, 14, 90}) {
    CAPTURE(period);
    Frames frames(150, scene());
    for (int k = 0; k < 150; ++k) {
      for (int c = 0; c < 3 && k % period >= period / 2; ++c)
        frames[k].rgb[c].block(10, 100, 12, 12) = c == 0 ? 1 : 0.9F - 0.4F * c;
    }
    const Frames result = graded(frames, {dusk()});
    float worst = 0;
    for (const VideoFrame& frame : result) {
      for (int c = 0; c < 3; ++c) {
        Plane moves = 255 * (frame.rgb[c] - result[0].rgb[c]).abs();
        moves.block(10, 100, 12, 12) = 0;
        worst = std::max(worst, moves.maxCoeff());
      }
    }
    CHECK(worst <= 1);
  }
}

TEST_CASE("keyframes keep out of a passer-by's way, and each shot is graded as if alone") {
  Frames frames = frames_of(scene_clip(96));
  for (int k = 40; k < 48; ++k) {
    for (Plane& plane : frames[k].rgb) plane.block(20, 15 * (k - 40), 70, 30 + 5 * (k % 3)) = 0.05F;
  }
  const VideoGrade grade(measure_tones(clip_of(frames)), measure_tones(clip_of({dusk()})),
                         {.spacing = 20});
  for (const std::int64_t key : grade.keyframes()) CHECK((key < 39 || key > 48));
  const auto jump = [](const Frames& all) {
    return rms(part_of(all[39], 0, 0, 160, 15), part_of(all[40], 0, 0, 160, 15));
  };
  const Frames alone = graded(frames, {dusk()});
  CHECK(jump(alone) < 0.3 * jump(graded(frames, {dusk()}, {.spacing = 1})));

  Frames both(20, clouds(160, 90, 1, 20));
  both.insert(both.end(), frames.begin(), frames.end());
  const Frames result = graded(both, {dusk()});
  CHECK(rms(Frames(result.begin() + 20, result.end()), alone) == 0);
}

TEST_CASE("K-medoids finds a model's looks, and each shot takes the nearest") {
  Frames model;
  for (int k = 0; k < 30; ++k)
    model.push_back(tinted(scene(), k < 10 ? 1 : 0.4F, k / 10 == 1 ? 1 : 0.4F,
                           (k >= 20 ? 1 : 0.4F) - 0.004F * (k % 10)));
  const VideoGrade grade(measure_tones(clip_of({tinted(scene(), 0.5F, 0.9F, 0.5F)})),
                         measure_tones(clip_of(model)), {.representatives = 3});
  REQUIRE(grade.representatives().size() == 3);
  for (int k = 0; k < 3; ++k) CHECK(std::abs(grade.representatives()[k] - (10 * k + 4.5)) < 1);
  CHECK(grade.matches()[0] == 1);
}

TEST_CASE("a matte grades its two parts apart") {
  VideoFrame matte;
  matte.rgb.fill(Plane::Zero(90, 160));
  for (Plane& plane : matte.rgb) plane.rightCols(80) = 1;
  VideoFrame model = greyed(scene());
  model.rgb[0].rightCols(80) *= 0.4F;
  model.rgb[2].leftCols(80) *= 0.4F;
  const Clip input = clip_of({scene(), scene()});
  const Clip mattes = matte_for(input, clip_of({matte}));
  const Clip model_matte = matte_for(clip_of({model}), clip_of({matte}));
  const VideoGrade grade(measure_tones(input, &mattes),
                         measure_tones(clip_of({model}), &model_matte));
  VideoFrame result = scene();
  grade.apply(1, result.rgb, matte.rgb.data());
  CHECK(rms(result, model) < 0.25 * rms(scene(), model));
  CHECK_INPUT_ERROR(grade.apply(0, result.rgb), "matte");
  CHECK_INPUT_ERROR(VideoGrade(measure_tones(input), measure_tones(input, &mattes)), "matte");
}

TEST_CASE("removing halos keeps noise from being stretched, and a shot's table is its grade") {
  VideoFrame dull = scene();
  const Plane noise = (clouds(160, 90, 1, 1).rgb[0] - 0.5F) / 100;
  for (Plane& plane : dull.rgb) plane = 0.3F + plane / 3;
  VideoFrame noisy = dull;
  for (Plane& plane : noisy.rgb) plane += noise;
  const VideoGrade grade(measure_tones(clip_of({dull})), measure_tones(clip_of({scene()})));
  const auto applied = [&](VideoFrame frame, bool keeps_halos, double strength = 1) {
    grade.apply(0, frame.rgb, nullptr, strength, keeps_halos);
    return frame;
  };
  CHECK(rms(applied(noisy, false), applied(dull, false)) <
        0.85 * rms(applied(noisy, true), applied(dull, true)));
  CHECK(rms(applied(dull, false, 0), dull) == 0);
  CHECK(grade.shot_lut(0)({dull.rgb[0](9, 9), dull.rgb[1](9, 9), dull.rgb[2](9, 9)})[1] ==
        Approx(applied(dull, true).rgb[1](9, 9)));
}

TEST_CASE("curvature is the covariant derivative of the thesis's Eq. 3.1") {
  const ToneMap base(tones_of(scene()), tones_of(scene()));
  ToneMap far = base;
  far.bands[1].matrix << 1.8F, 0.5F, 0.5F, 0.3F;
  far.bands[0].shift << 5, -9;
  const auto along = [&](double t) { return geodesic(base, far, t); };
  CHECK(squared_curvature(along(0.1), along(0.4), along(0.7)) < 1e-8);
  CHECK(squared_curvature(along(0.1), along(0.2), along(0.7)) > 1);

  // A straight line of matrices bends only through the Christoffel symbols, here from Eq. 3.2.
  using Point = Eigen::Vector3d;
  const auto matrix = [](const Point& p) { return Matrix{{p[0], p[1]}, {p[1], p[2]}}; };
  const auto form = [&](const Point& p) {
    return Eigen::Matrix3d::NullaryExpr([&](Index i, Index j) {
             return takatsu_metric(matrix(p), matrix(Point::Unit(i)), matrix(Point::Unit(j)));
           })
        .eval();
  };
  const Point here(1.2, 0.3, 0.7);
  const Point velocity(0.03, -0.04, 0.02);
  const auto slope = [&](const Point& way) {
    return Eigen::Matrix3d((form(here + 1e-4 * way) - form(here - 1e-4 * way)) / 2e-4);
  };
  Point lowered = slope(velocity) * velocity;
  for (int m = 0; m < 3; ++m) lowered[m] -= velocity.dot(slope(Point::Unit(m)) * velocity) / 2;
  const auto at = [&](double t) {
    ToneMap map = base;
    map.bands[2].matrix = matrix(here + t * velocity).cast<float>();
    return map;
  };
  CHECK(squared_curvature(at(-1), at(0), at(1)) ==
        Approx(100 * lowered.dot(form(here).inverse() * lowered)).epsilon(0.02).scale(0));
}
