// Each filter draws its settings once, and then meets every frame afresh.

#include "ot/graphics/palette.hpp"
#include "ot/graphics/stipple.hpp"
#include "ot/training/pairs.hpp"
#include "ot/video/intrinsic.hpp"
#include "ot/video/resample.hpp"
#include "ot/video/strokes.hpp"
#include "training/dice.hpp"

namespace ot {
namespace {

using training::Dice;
using Filter = std::function<void(Colours&)>;

int side_of(const Colours& colours) {
  return static_cast<int>(colours[0].rows());
}

/// Filters that judge by a few pixels are unsteady, and the fewer, the more so.
Palette few_of(const Colours& colours, int count, Dice& dice) {
  Palette palette(count);
  for (Swatch& swatch : palette) {
    const int i = dice.below(colours[0].size());
    swatch = {{colours[0](i), colours[1](i), colours[2](i)}, 1};
  }
  return palette;
}

/// A smooth field of `cells` a side.
Plane patches(const Colours& like, int cells, float most, Dice& dice) {
  return resized(Plane::NullaryExpr(cells, cells, [&] { return dice.within(most); }), side_of(like),
                 side_of(like));
}

Filter colour_transfer(const Colours& other, Dice& dice) {
  const int count = static_cast<int>(dice.scale(20, 400));
  const float strength = dice.between(0.4F, 1);
  return [=, &other, &dice](Colours& colours) {
    Palette own = few_of(colours, count, dice);
    // These keep the noise of a flat frame from being stretched over the whole palette.
    for (int corner = 0; corner < 8; ++corner) {
      Swatch swatch{own[corner].colour, 0.02F * count};
      for (int c = 0; c < 3; ++c) swatch.colour[c] += (corner >> c & 1) != 0 ? 0.1F : -0.1F;
      own.push_back(swatch);
    }
    Image image = to_image({colours});
    image.depth = 32;
    apply_lut(match_moments(own, few_of(other, count, dice)).lut.weakened(strength), image);
    colours = to_frame(image).rgb;
  };
}

Filter stippling(Dice& dice) {
  const float spacing = dice.scale(2.5F, 7);
  const float opacity = dice.between(0.15F, 0.8F);
  const float colourful = dice.between(0, 0.8F);
  const float paper = dice.between(0, 0.6F);
  return [=, &dice](Colours& colours) {
    const int side = side_of(colours);
    const Stipple drawn =
        stipple(to_image({colours}), {.count = static_cast<int>(std::pow(side / spacing, 2)),
                                      .iterations = 2,
                                      .tone = {.contrast = 0.9},
                                      .seed = dice.seed()});
    Stroke dots{.radius = 0.4F * spacing / side};
    for (const Dot& dot : drawn.dots) dots.points.emplace_back(dot.x + 0.5F, dot.y + 0.5F);
    Plane cover = Plane::Zero(side, side);
    cover_dots(dots, 0.5F, cover);
    for (Plane& plane : colours)
      plane = (plane + paper * (1 - plane)) * (1 - opacity * cover) +
              colourful * plane * opacity * cover;
  };
}

/// A frame on its own does not tell how its brightness is shared between the layers.
Filter intrinsic_layer(Dice& dice) {
  const bool shading = dice.chance(0.4F);
  const float doubt = dice.scale(0.02F, 0.25F);
  const float edge = dice.scale(0.04F, 0.2F);
  return [=, &dice](Colours& colours) {
    const Layers layers =
        IntrinsicSolver({.edge = edge * std::exp(dice.within(2 * doubt))}).next(colours, true);
    colours =
        shading ? Colours{layers.shading, layers.shading, layers.shading} : layers.reflectance;
    const float gain = (0.5F + dice.within(doubt / 2)) / (luma(colours).mean() + 0.05F);
    for (Plane& plane : colours) plane *= gain;
  };
}

Filter automatic_levels(Dice& dice) {
  const int count = static_cast<int>(dice.scale(15, 300));
  const float doubt = dice.scale(0.01F, 0.25F);
  const float strength = dice.between(0.2F, 1);
  const bool linked = dice.chance(0.5F);
  return [=, &dice](Colours& colours) {
    const Palette few = few_of(colours, count, dice);
    const float shared = dice.within(doubt);
    for (int c = 0; c < 3; ++c) {
      const auto level = [&](const Swatch& swatch) { return swatch.colour[linked ? 1 : c]; };
      const auto [darkest, lightest] = std::ranges::minmax(few, {}, level);
      const float span = std::max(level(lightest) - level(darkest), 0.3F);
      const Plane stretched = 0.5F + (colours[c] - (level(darkest) + level(lightest)) / 2) / span;
      const float gamma = std::exp(shared + dice.within(doubt / 2));
      colours[c] =
          (gamma * (strength * stretched + (1 - strength) * colours[c]).max(1e-4F).log()).exp();
    }
  };
}

Filter local_tone(Dice& dice) {
  const int cells = 1 + static_cast<int>(dice.scale(1, 24));
  const float doubt = dice.scale(0.02F, 0.25F);
  const float tint = dice.between(0, 0.7F);
  const float clarity = dice.between(0, 1.2F);
  const float radius = dice.scale(1, 12);
  return [=, &dice](Colours& colours) {
    const Plane grey = luma(colours);
    const Plane detail = clarity * (1 + dice.within(3 * doubt)) * (grey - blurred(grey, radius));
    const Plane gain = 1 + dice.within(doubt) + patches(colours, cells, doubt, dice);
    for (Plane& plane : colours)
      plane = (plane + detail) * (gain + patches(colours, cells, tint * doubt, dice));
  };
}

Filter steady_look(Dice& dice) {
  const float gamma = dice.scale(0.6F, 1.6F);
  const float saturation = dice.between(0, 1.6F);
  const std::array gains{dice.scale(0.8F, 1.3F), dice.scale(0.8F, 1.3F), dice.scale(0.8F, 1.3F)};
  return [=](Colours& colours) {
    const Plane grey = luma(colours);
    for (int c = 0; c < 3; ++c)
      colours[c] =
          gains[c] * (gamma * (grey + saturation * (colours[c] - grey)).max(1e-4F).log()).exp();
  };
}

Filter filter_for(UnstableFilter kind, const Colours& other, Dice& dice) {
  switch (kind) {
    case UnstableFilter::colour_transfer:
      return colour_transfer(other, dice);
    case UnstableFilter::stipple:
      return stippling(dice);
    case UnstableFilter::intrinsic:
      return intrinsic_layer(dice);
    case UnstableFilter::levels:
      return automatic_levels(dice);
    case UnstableFilter::local_tone:
      return local_tone(dice);
    case UnstableFilter::steady:
      break;
  }
  return steady_look(dice);
}

}  // namespace

void apply_unstable(UnstableFilter filter, Snippet& frames, const Colours& other,
                    std::uint32_t seed) {
  Dice dice{seed};
  const Filter apply = filter_for(filter, other, dice);
  for (Colours& colours : frames) {
    apply(colours);
    for (Plane& plane : colours) plane = plane.max(0).min(1);
  }
}

}  // namespace ot
