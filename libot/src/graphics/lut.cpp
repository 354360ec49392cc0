#include "ot/graphics/lut.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <iterator>

#include "core/parallel.hpp"

namespace ot {
namespace {

constexpr int last = ColourLut::size - 1;

struct Lookup {
  Rgb value;
  Rgb slope;  ///< As all three channels rise together.
};

Lookup look_up(const ColourLut& lut, const Rgb& colour) {
  constexpr std::array strides{1, ColourLut::size, ColourLut::size * ColourLut::size};
  Rgb part{};
  const Rgb* corner = lut.nodes.data();
  for (int c = 0; c < 3; ++c) {
    const float place = (colour[c] > 0 ? std::min(colour[c], 1.0F) : 0) * last;
    const int cell = std::min(static_cast<int>(place), last - 1);
    part[c] = place - static_cast<float>(cell);
    corner += cell * strides[c];
  }
  // The tetrahedron's edges lead from one corner to the opposite, along the largest part first.
  const int most = part[0] >= part[1] ? (part[0] >= part[2] ? 0 : 2) : (part[1] >= part[2] ? 1 : 2);
  const int least = part[0] < part[1] ? (part[0] < part[2] ? 0 : 2) : (part[1] < part[2] ? 1 : 2);
  const int middle = 3 - most - least;
  const Rgb& first = corner[strides[most]];
  const Rgb& second = corner[strides[most] + strides[middle]];
  const Rgb& opposite = corner[strides[0] + strides[1] + strides[2]];
  Lookup result{};
  for (int c = 0; c < 3; ++c) {
    result.value[c] = (*corner)[c] + part[most] * (first[c] - (*corner)[c]) +
                      part[middle] * (second[c] - first[c]) +
                      part[least] * (opposite[c] - second[c]);
    result.slope[c] = (opposite[c] - (*corner)[c]) * last;
  }
  return result;
}

}  // namespace

ColourLut::ColourLut() {
  nodes.reserve(size * size * size);
  for (int b = 0; b < size; ++b) {
    for (int g = 0; g < size; ++g) {
      for (int r = 0; r < size; ++r)
        nodes.push_back({float(r) / last, float(g) / last, float(b) / last});
    }
  }
}

Rgb ColourLut::operator()(const Rgb& colour) const {
  return look_up(*this, colour).value;
}

ColourLut ColourLut::weakened(double strength) const {
  ColourLut result;
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    for (int c = 0; c < 3; ++c)
      result.nodes[k][c] = std::lerp(result.nodes[k][c], nodes[k][c], static_cast<float>(strength));
  }
  return result;
}

void apply_lut(const ColourLut& lut, Image& image) {
  const float level = image.depth > 16 ? 0 : 1 / static_cast<float>((1 << image.depth) - 1);
  std::atomic<bool> coloured = false;
  parallel_for(image.height, 16, [&](int y) {
    float tint = 0;
    // Steps of the plastic number's powers spread thresholds evenly and leave no pattern to see.
    std::uint32_t threshold = 0x91E10DA5U * static_cast<std::uint32_t>(y);
    for (int x = 0; x < image.width; ++x, threshold += 0xC13FA9A9U) {
      const std::span<float, 4> pixel = image.at(x, y);
      const auto [value, slope] = look_up(lut, {pixel[0], pixel[1], pixel[2]});
      // A stored level stands for a range of values, and a random one of them fills the gap between
      // stretched levels. A map that opens no gaps gets no noise.
      const float stretch = std::max({std::abs(slope[0]), std::abs(slope[1]), std::abs(slope[2])});
      const float noise = (static_cast<float>(threshold) * 0x1p-32F - 0.5F) * level *
                          std::clamp(4 * (stretch - 1.1F), 0.0F, 1.0F);
      for (int c = 0; c < 3; ++c)
        pixel[c] += value[c] - std::clamp(pixel[c], 0.0F, 1.0F) + noise * slope[c];
      tint = std::max({tint, std::abs(pixel[0] - pixel[1]), std::abs(pixel[2] - pixel[1])});
    }
    if (tint > level / 4) coloured = true;
  });
  if (coloured) image.grey = false;
}

std::string to_cube(const ColourLut& lut) {
  std::string text = fmt::format("TITLE \"libot\"\nLUT_3D_SIZE {}\n", ColourLut::size);
  for (const Rgb& node : lut.nodes)
    fmt::format_to(std::back_inserter(text), "{:.6f} {:.6f} {:.6f}\n", node[0], node[1], node[2]);
  return text;
}

}  // namespace ot
