#include "brdf/environment.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <array>
#include <glm/gtc/constants.hpp>

#include "ot/io/image.hpp"

namespace ot::demo {
namespace {

using Level = std::vector<glm::vec4>;

Level halved(const Level& fine, int side) {
  constexpr std::array<float, 6> taps{1, 5, 10, 10, 5, 1};
  const int half = side / 2;
  Level coarse(static_cast<std::size_t>(half) * half, glm::vec4(0));
  for (int k = 0; k < half * half; ++k) {
    for (int tap = 0; tap < 36; ++tap) {
      const glm::ivec2 at = glm::clamp(
          2 * glm::ivec2(k % half, k / half) + glm::ivec2(tap % 6, tap / 6) - 2, 0, side - 1);
      coarse[k] += taps[tap % 6] * taps[tap / 6] / 1024 * fine[at.y * side + at.x];
    }
  }
  return coarse;
}

/// `light` takes the azimuth from the viewer's side, and the elevation, in degrees.
template <class Light>
Environment sampled(const Light& light) {
  constexpr int side = Environment::side;
  Level level(static_cast<std::size_t>(side) * side, glm::vec4(0));
  tbb::parallel_for(0, side * side, [&](int k) {
    for (int part = 0; part < 4; ++part) {
      const glm::vec2 inner = glm::vec2(part % 2, part >> 1) / 2.0F + 0.25F;
      const glm::vec2 place =
          (glm::vec2(glm::ivec2(k % side, k / side)) + inner) * (2.0F / side) - 1.0F;
      const float height = std::max(1 - 2 * glm::dot(place, place), -1.0F);
      level[k] += glm::vec4(light(glm::degrees(std::atan2(place.x, place.y)),
                                  glm::degrees(std::asin(height))),
                            1) /
                  4.0F;
    }
  });
  double brightness = 0;
  for (int k = 0; k < side * side; ++k) {
    if (glm::length(glm::vec2(glm::ivec2(k % side, k / side)) + 0.5F - side / 2.0F) < side / 2.0F)
      brightness +=
          (level[k].r + level[k].g + level[k].b) / 3 / (side * side * glm::quarter_pi<double>());
  }
  // Half floats end at 65,504.
  for (glm::vec4& texel : level)
    texel = glm::min(texel * static_cast<float>(0.8 / (brightness + 1e-20)), 6e4F);
  Environment environment{{std::move(level)}};
  for (int size = side; size > 8; size /= 2)
    environment.levels.push_back(halved(environment.levels.back(), size));
  return environment;
}

}  // namespace

Environment read_environment(const std::filesystem::path& file) {
  const Image image = io::read_image(file, 1536);
  return sampled([&](float azimuth, float elevation) {
    const int x =
        static_cast<int>((1 - azimuth / 360) * static_cast<float>(image.width)) % image.width;
    const int y = static_cast<int>((0.5F - elevation / 180) * static_cast<float>(image.height));
    const auto pixel = image.at(x, std::clamp(y, 0, image.height - 1));
    return glm::max(
        glm::vec3(srgb_to_linear(pixel[0]), srgb_to_linear(pixel[1]), srgb_to_linear(pixel[2])),
        0.0F);
  });
}

Environment studio_environment() {
  return sampled([](float azimuth, float elevation) {
    const auto panel = [&](glm::vec2 centre, glm::vec2 half) {
      const glm::vec2 offset(std::remainder(azimuth - centre.x, 360.0F), elevation - centre.y);
      const glm::vec2 inside = glm::smoothstep(0.0F, 1.0F, half - glm::abs(offset));
      return inside.x * inside.y;
    };
    const glm::vec3 wall = glm::mix(glm::vec3(0.1F, 0.11F, 0.14F), glm::vec3(0.25F, 0.3F, 0.42F),
                                    std::max(elevation, 0.0F) / 90);
    const glm::vec3 floor = glm::vec3(0.34F, 0.26F, 0.2F) * (0.25F - elevation / 110);
    glm::vec3 light = glm::mix(floor, wall, glm::smoothstep(-9.0F, -7.0F, elevation));
    for (int pane = 0; pane < 6; ++pane) {
      const glm::vec2 centre =
          glm::vec2(-68, 22) + glm::vec2(glm::ivec2(pane % 3, pane / 3)) * glm::vec2(14, 18);
      light += glm::vec3(11, 10.4F, 9.4F) * panel(centre, {6.5F, 8.5F});
    }
    return light + glm::vec3(2.2F, 3.6F, 6.5F) * panel({105, 18}, {9, 30}) +
           glm::vec3(26, 15, 6) * panel({35, 8}, {3.5F, 3.5F}) +
           glm::vec3(2.5F) * panel({180, 62}, {50, 7});
  });
}

}  // namespace ot::demo
