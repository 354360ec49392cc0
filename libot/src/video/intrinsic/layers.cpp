// What is done with the layers once they are found.

#include "ot/core/error.hpp"
#include "ot/video/intrinsic.hpp"
#include "ot/video/resample.hpp"
#include "video/intrinsic/logs.hpp"

namespace ot {

Colours Layers::product() const {
  return {reflectance[0] * shading, reflectance[1] * shading, reflectance[2] * shading};
}

Layers Layers::storable() const {
  const Colours frame = product();
  const Plane held = shading.max(frame[0]).max(frame[1]).max(frame[2]).min(1);
  return {{frame[0] / held, frame[1] / held, frame[2] / held}, held};
}

Layers Layers::linear() const {
  Layers result{product(), shading.pow(gamma)};
  for (Plane& plane : result.reflectance) plane = plane.unaryExpr(&srgb_to_linear) / result.shading;
  return result;
}

void repaint(Layers& layers) {
  Plane cover;
  for (const Stroke& stroke : layers.edits) {
    if (stroke.brush != Brush::paint) continue;
    cover.setZero(layers.shading.rows(), layers.shading.cols());
    cover_dots(stroke, 0.1F, cover);
    for (int c = 0; c < 3; ++c)
      layers.reflectance[c] += cover * (stroke.colour[c] - layers.reflectance[c]);
  }
}

void soften_shadows(Layers& layers, double radius, bool locally) {
  const auto width = static_cast<int>(layers.shading.cols());
  const auto height = static_cast<int>(layers.shading.rows());
  Plane cover = Plane::Constant(height, width, locally ? 0 : 1);
  for (const Stroke& stroke : layers.edits) {
    if (stroke.brush == Brush::soften) cover_dots(stroke, 0.5F, cover);
  }
  if (radius <= 0 || cover.maxCoeff() == 0) return;
  // A larger lamp blurs light itself, not its encoding. A wide blur needs few pixels.
  const double sigma = radius * std::max(width, height);
  const int factor = even_factor(width, height, sigma / 3);
  const Plane light =
      resized((Layers::gamma * layers.shading.log()).exp(), width / factor, height / factor);
  const Plane soft =
      resized((blurred(light, sigma / factor).log() / Layers::gamma).exp(), width, height);
  layers.shading += cover * (soft - layers.shading);
}

void composite(Layers& back, const Layers& front, const Plane& matte) {
  for (const Plane* plane : {&front.shading, &matte}) {
    if (plane->rows() != back.shading.rows() || plane->cols() != back.shading.cols())
      throw InputError("the two clips and the matte must have one size");
  }
  // Each split leaves a factor open. They are matched by their lit parts.
  const auto lit = [](const Plane& shading) {
    const Plane squares = video::sampled(shading).square();
    return std::sqrt(squares.cube().sum() / squares.square().sum());
  };
  const float scale = lit(back.shading) / lit(front.shading);
  back.shading += matte * ((scale * front.shading).min(back.shading) - back.shading);
  for (int c = 0; c < 3; ++c)
    back.reflectance[c] += matte * (front.reflectance[c] / scale - back.reflectance[c]);
}

}  // namespace ot
