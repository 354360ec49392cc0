#include "ot/graphics/palette.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/sampling.hpp"
#include "ot/core/error.hpp"

namespace ot {
namespace {

double total_weight(const Palette& palette) {
  return std::accumulate(palette.begin(), palette.end(), 0.0,
                         [](double sum, const Swatch& swatch) { return sum + swatch.weight; });
}

}  // namespace

Palette palette_of(const Image& image) {
  constexpr double most = 500'000;
  double visible = 0;
  for (std::size_t i = 3; i < image.pixels.size(); i += 4) visible += image.pixels[i] > 0 ? 1 : 0;
  if (visible == 0) throw InputError("the picture has no colours: it is empty or all transparent");
  Palette palette;
  palette.reserve(static_cast<std::size_t>(std::min(visible, most * 1.01)));
  double turn = 0;
  for (std::size_t i = 0; i < image.pixels.size(); i += 4) {
    const float* pixel = &image.pixels[i];
    if (!(pixel[3] > 0)) continue;
    // Steps of the golden ratio pick pixels evenly, and in step with no pattern in the picture.
    turn += std::numbers::phi - (turn < 2 - std::numbers::phi ? 1 : 2);
    if (turn * visible > most) continue;
    Swatch& swatch = palette.emplace_back(Swatch{{}, pixel[3]});
    for (int c = 0; c < 3; ++c) swatch.colour[c] = pixel[c] > 0 ? std::min(pixel[c], 1.0F) : 0;
  }
  return palette;
}

Palette thin(const Palette& palette, int count) {
  Palette few;
  for (const int k : equal_steps(static_cast<int>(palette.size()), count,
                                 [&](int item) { return palette[item].weight; }))
    few.push_back({palette[k].colour, 1});
  return few;
}

Palette mix(std::span<const Palette> palettes, std::span<const double> weights) {
  if (palettes.size() != weights.size()) throw InputError("a mix needs a weight for each palette");
  Palette mixed;
  for (std::size_t k = 0; k < palettes.size(); ++k) {
    if (weights[k] <= 0) continue;
    const auto scale = static_cast<float>(weights[k] / total_weight(palettes[k]));
    for (const Swatch& swatch : palettes[k])
      mixed.push_back({swatch.colour, scale * swatch.weight});
  }
  return mixed;
}

}  // namespace ot
