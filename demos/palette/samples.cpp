#include "palette/samples.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/glm.hpp>
#include <glm/gtc/noise.hpp>

namespace ot::demo {
namespace {

using glm::vec3;

struct Light {
  vec3 zenith;
  vec3 horizon;
  vec3 sun;
  vec3 ground;
};

float ridge(float u, float layer) {
  float height = 0;
  for (int octave = 0; octave < 6; ++octave) {
    const float frequency = std::ldexp(2.0F, octave);
    height += glm::perlin(glm::vec2(u * frequency, layer * 7.3F + 0.5F)) / frequency;
  }
  return 0.3F * height;
}

Image draw(const Light& light, float seed, int width) {
  constexpr int layers = 5;
  const auto level = [](int layer) { return 0.46F + 0.1F * static_cast<float>(layer); };
  Image image(width, width * 2 / 3);
  const auto rows = static_cast<float>(image.height);
  for (int x = 0; x < width; ++x) {
    const float u = static_cast<float>(x) / static_cast<float>(width);
    std::array<float, layers> tops{};
    for (int k = 0; k < layers; ++k) tops[k] = level(k) + ridge(u, seed + static_cast<float>(k));
    for (int y = 0; y < image.height; ++y) {
      const float v = static_cast<float>(y) / rows;
      const float glow = std::exp(-5 * std::hypot(1.5F * (u - 0.68F), v - 0.3F));
      const vec3 haze = glm::mix(light.horizon, light.sun, std::min(1.3F * glow, 1.0F));
      vec3 colour = glm::mix(glm::mix(light.zenith, light.horizon, glm::smoothstep(0.0F, 0.5F, v)),
                             light.sun, std::min(1.3F * glow, 1.0F));
      for (int k = 0; k < layers; ++k) {
        const float clear = (static_cast<float>(k) + 1.3F) / (layers + 0.3F) *
                            (1 - 0.9F * glm::clamp(v - level(k), 0.0F, 0.3F));
        colour = glm::mix(colour, glm::mix(haze, light.ground, clear),
                          glm::clamp((v - tops[k]) * rows, 0.0F, 1.0F));
      }
      for (int c = 0; c < 3; ++c) image.at(x, y)[c] = colour[c];
    }
  }
  return image;
}

}  // namespace

std::vector<Landscape> draw_landscapes() {
  return {
      {"Overcast",
       draw({{0.5, 0.56, 0.62}, {0.74, 0.73, 0.7}, {0.92, 0.9, 0.86}, {0.2, 0.23, 0.21}}, 0, 900)},
      {"Sunset",
       draw({{0.35, 0.25, 0.5}, {1, 0.58, 0.3}, {1, 0.95, 0.7}, {0.16, 0.05, 0.14}}, 10, 300)},
      {"Morning",
       draw({{0.25, 0.55, 0.85}, {0.8, 0.92, 0.85}, {1, 1, 0.9}, {0.03, 0.25, 0.12}}, 20, 300)},
      {"Night",
       draw({{0.02, 0.04, 0.18}, {0.2, 0.33, 0.6}, {0.8, 0.88, 1}, {0.01, 0.02, 0.07}}, 30, 300)}};
}

}  // namespace ot::demo
