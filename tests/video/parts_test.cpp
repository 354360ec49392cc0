#include <hwy/targets.h>

#include <numbers>

#include "ot/video/flow.hpp"
#include "ot/video/poisson.hpp"
#include "support/clips.hpp"
#include "video/field_fit.hpp"

using namespace ot;
using namespace ot::test;

namespace {

/// −Δu + w u, written out.
Plane screened(const Plane& u, const Plane& weights) {
  const Eigen::Index h = u.rows();
  const Eigen::Index w = u.cols();
  Plane out = weights * u;
  const Plane across = u.rightCols(w - 1) - u.leftCols(w - 1);
  const Plane down = u.bottomRows(h - 1) - u.topRows(h - 1);
  out.rightCols(w - 1) += across;
  out.leftCols(w - 1) -= across;
  out.bottomRows(h - 1) += down;
  out.topRows(h - 1) -= down;
  return out;
}

void check_poisson() {
  ScreenedPoisson solver;
  for (const auto& [width, height] :
       {std::pair{1, 1}, {1, 40}, {33, 17}, {64, 64}, {257, 129}, {300, 5}}) {
    for (const float weight : {1e-4F, 0.02F, 30.0F}) {
      CAPTURE(width);
      CAPTURE(weight);
      const VideoFrame noise = clouds(width, height, width, 3);
      const Plane wanted = noise.rgb[0] + clouds(width, height, 1, 40).rgb[0];
      // Whole regions have no weight.
      solver.weights() = weight * (clouds(width, height, 2, 20).rgb[1] > 0.5F).cast<float>();
      solver.weights()(0, 0) = weight;
      solver.prepare();
      Plane found;
      solver.solve(screened(wanted, solver.weights()), found, 8);
      CHECK((found - wanted).abs().maxCoeff() < 2e-3);
    }
  }
}

void check_warp() {
  const Plane ramp = Plane::NullaryExpr(
      50, 77, [](Eigen::Index y, Eigen::Index x) { return 3.0F * x + 100.0F * y; });
  const VideoFrame ways = clouds(77, 50, 3);
  const Flow flow{ways.rgb[0] * 8 - 4, ways.rgb[1] * 8 - 4};
  Plane errors(50, 77);
  Plane inside(50, 77);
  warp_rows(flow, std::array{&ramp}, [&](const WarpedRow& row) {
    errors.row(row.y) = row.values.row(0) - (ramp + 3 * flow.across + 100 * flow.down).row(row.y);
    inside.row(row.y) = row.inside();
  });
  CHECK(errors.block(4, 4, 42, 69).abs().maxCoeff() < 5e-3);
  CHECK(inside.block(4, 4, 42, 69).minCoeff() == 1);
  CHECK(inside.minCoeff() == 0);
}

void check_field() {
  const Colours at = clouds(101, 60, 4, 3).rgb;
  const Plane tilt = Eigen::RowVectorXf::LinSpaced(101, 0, 0.1F).replicate(60, 1);
  const Colours wanted{at[0] * at[1] * at[2] + tilt, at[1].cube() - at[0].square() * at[2],
                       at[2] * tilt + at[1] * at[2].square()};
  video::FieldFit fit(tilt);
  fit.add(at, wanted, Plane::Ones(60, 101));
  VideoFrame found;
  fit.solve(1e-3).add_to({0 * tilt, 0 * tilt, 0 * tilt}, 1, at, found.rgb);
  CHECK(rms(found, {wanted}) < 0.5);
}

}  // namespace

TEST_CASE("multigrid, warping and colour fields are right on every SIMD target") {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    CAPTURE(target);
    hwy::SetSupportedTargetsForTest(target);
    check_poisson();
    check_warp();
    check_field();
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("a wave keeps the share that the thesis's Eq. 3.13 gives") {
  const double frequency = 5 * std::numbers::pi / 64;
  const Plane wave =
      (static_cast<float>(frequency) * (Eigen::RowVectorXf::LinSpaced(64, 0.5, 63.5)))
          .array()
          .cos()
          .replicate(20, 1);
  ScreenedPoisson solver;
  solver.weights().setConstant(20, 64, 0.1F);
  solver.prepare();
  Plane found;
  solver.solve(0.1F * wave, found, 6);
  CHECK((found - wave * (0.1 / (0.1 + 2 - 2 * std::cos(frequency)))).abs().maxCoeff() < 1e-4);
}

TEST_CASE("flow finds a shift, and PatchMatch a jump") {
  const VideoFrame wide = clouds(300, 200, 5);
  const Colours from = part_of(wide, 20, 20, 160, 90).rgb;
  for (const Matching matching : {Matching::flow, Matching::patchmatch}) {
    const Flow flow = find_flow(from, part_of(wide, 15, 23, 160, 90).rgb, matching);
    CHECK((flow.across.block(10, 10, 70, 130) - 5).abs().mean() < 0.1);
    CHECK((flow.down.block(10, 10, 70, 130) + 3).abs().mean() < 0.1);
  }
  Colours jumped = from;
  for (Plane& plane : jumped) plane.block(10, 10, 24, 24).swap(plane.block(55, 120, 24, 24));
  CHECK(find_flow(from, jumped, Matching::patchmatch).across(22, 22) == 110);
}
