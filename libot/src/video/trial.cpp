#include "ot/video/trial.hpp"

#include <random>

#include "ot/video/resample.hpp"
#include "video/rows.hpp"

namespace ot {

using video::Row;

void apply_trial_look(Colours& colours) {
  const Plane grey = luma(colours);
  const auto width = static_cast<int>(grey.cols());
  const auto height = static_cast<int>(grey.rows());
  const Plane around = resized(blurred(resized(grey, 64, 36), 1.5), width, height);
  const Row across = Row::LinSpaced(width, -1, 1).square();
  video::for_rows(grey, [&](int y) {
    const float v = (2 * y + 1.0F) / height - 1;
    for (int c = 0; c < 3; ++c) {
      const float warmth = 1.0F - c;
      auto row = colours[c].row(y);
      row = (1.4F * row - 0.4F * grey.row(y) + 0.4F * (grey.row(y) - around.row(y)) +
             0.2F * warmth * (grey.row(y) - 0.4F))
                .max(0)
                .min(1);
      row = 0.4F * row + 0.6F * row * row * (3 - 2 * row);
      row = 0.04F + 0.82F * row * (1 - 0.22F * (across + v * v)) *
                        (1 + 0.12F * warmth * std::max(-v, 0.0F));
    }
  });
}

void apply_trial_flicker(Colours& colours, std::int64_t number, std::uint32_t seed) {
  std::seed_seq seeds{static_cast<std::uint32_t>(number), seed};
  std::mt19937 random(seeds);
  const auto draw = [&](float most) {
    return most * (static_cast<float>(random()) * 0x1p-31F - 1);
  };
  const float gain = draw(0.14F);
  const float gamma = std::exp(draw(0.14F));
  const Plane patches = Plane::NullaryExpr(4, 6, [&] { return draw(0.12F); });
  const Plane local =
      resized(patches, static_cast<int>(colours[0].cols()), static_cast<int>(colours[0].rows()));
  for (Plane& plane : colours) {
    const float cast = 1 + gain + draw(0.06F);
    video::for_rows(plane, [&](int y) {
      plane.row(y) = ((gamma * plane.row(y).max(1e-6F).log()).exp() * (cast + local.row(y))).min(1);
    });
  }
}

Clip changed(const Clip& clip, std::function<void(Colours&, std::int64_t)> change) {
  Clip result = clip;
  result.open = [open = clip.open, change = std::move(change)] {
    return [=, read = open(), number = std::int64_t{0}](VideoFrame& frame) mutable {
      if (!read(frame)) return false;
      change(frame.rgb, number++);
      return true;
    };
  };
  return result;
}

}  // namespace ot
