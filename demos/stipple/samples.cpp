#include "stipple/samples.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

namespace ot::demo {
namespace {

using glm::vec3;

/// Marches rays through the signed distance `solid`, which stands within the unit ball.
template <class Solid>
Image render(const Solid& solid, vec3 colour) {
  constexpr int side = 384;
  const vec3 light = glm::normalize(vec3(-0.55, 0.65, 0.5));
  Image image(side, side);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      vec3 p(2.2F * ((x + 0.5F) / side - 0.5F), 2.2F * (0.5F - (y + 0.5F) / side), 1);
      for (int step = 0; step < 48 && p.z > -1 && solid(p) > 1e-3F; ++step) p.z -= solid(p);
      const float pool = std::hypot((p.x - 0.1F) / 0.85F, (p.y + 0.86F) / 0.14F);
      vec3 pixel(1 - 0.55F * glm::smoothstep(1.0F, 0.2F, pool));
      if (p.z > -1) {
        const auto slope = [&](vec3 axis) {
          return solid(p + 1e-3F * axis) - solid(p - 1e-3F * axis);
        };
        const vec3 normal =
            glm::normalize(vec3(slope({1, 0, 0}), slope({0, 1, 0}), slope({0, 0, 1})));
        const float lit = std::max(glm::dot(normal, light), 0.0F);
        const float open = std::clamp(solid(p + 0.25F * normal) / 0.25F, 0.3F, 1.0F);
        const float shine = std::pow(
            std::max(glm::dot(normal, glm::normalize(light + vec3(0, 0, 1))), 0.0F), 14.0F);
        pixel = glm::mix(colour * open * (0.14F + 0.86F * lit + 0.25F * std::max(-normal.y, 0.0F)),
                         vec3(1), shine);
      }
      for (int c = 0; c < 3; ++c) image.at(x, y)[c] = std::min(pixel[c], 1.0F);
    }
  }
  return image;
}

}  // namespace

Image draw_ring() {
  const vec3 axis = glm::normalize(vec3(0.45, 0.4, 0.8));
  return render(
      [&](vec3 p) {
        const float height = glm::dot(p, axis);
        return std::hypot(glm::length(p - height * axis) - 0.64F, height) - 0.27F;
      },
      {1, 0.62, 0.35});
}

Image draw_balls() {
  return render(
      [](vec3 p) {
        return std::min({glm::distance(p, {-0.46, -0.4, 0}), glm::distance(p, {0.46, -0.4, 0}),
                         glm::distance(p, {0, 0.4, 0})}) -
               0.46F;
      },
      {0.45, 0.72, 1});
}

}  // namespace ot::demo
