#include "video/intrinsic/logs.hpp"

#include "ot/video/intrinsic.hpp"
#include "video/rows.hpp"

namespace ot::video {

void Logs::fill(const Colours& colours) {
  for (Plane* plane : {&brightness, &chroma[0], &chroma[1]}) plane->resizeLike(colours[0]);
  for_rows(brightness, [&](int y) {
    // sRGB plus 0.055 is light to the power of 1 / 2.4. A share of grey keeps an empty channel's
    // logarithm from being all noise, and scales with the shading as the rest does.
    const Row grey =
        (colours[0].row(y) + colours[1].row(y) + colours[2].row(y)) * (0.4F / 3) + 0.055F;
    const auto logarithm = [&](int c) -> Row {
      return (0.6F * colours[c].row(y) + grey).max(0.055F).log() * (2.4F / Layers::gamma);
    };
    const Row red = logarithm(0), green = logarithm(1), blue = logarithm(2);
    brightness.row(y) = (red + green + blue) * (1.0F / 3);
    chroma[0].row(y) = 0.70710678F * (red - blue);
    chroma[1].row(y) = 0.40824829F * (red - 2 * green + blue);
  });
}

Plane sampled(const Plane& plane) {
  const Eigen::Index stride = (std::max(plane.rows(), plane.cols()) + 255) / 256;
  const auto places = [&](Eigen::Index size) {
    const Eigen::Index count = std::max<Eigen::Index>(size / stride, 1);
    return Eigen::ArrayXi::NullaryExpr(
               count,
               [=](Eigen::Index k) { return static_cast<int>((2 * k + 1) * size / (2 * count)); })
        .eval();
  };
  return plane(places(plane.rows()), places(plane.cols()));
}

Logs Logs::sampled() const {
  return {video::sampled(brightness), {video::sampled(chroma[0]), video::sampled(chroma[1])}};
}

}  // namespace ot::video
