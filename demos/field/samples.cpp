#include "field/samples.hpp"

#include <glm/glm.hpp>
#include <glm/gtc/constants.hpp>

namespace ot::demo {
namespace {

template <class Light>
Field painted(int width, int height, int depth, const Light& light) {
  Image image(width, height);
  image.depth = depth;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const glm::vec3 colour = light((glm::vec2(x, y) + 0.5F) / static_cast<float>(height));
      for (int c = 0; c < 3; ++c)
        image.at(x, y)[c] = depth == 32 ? linear_to_srgb(colour[c]) : colour[c];
    }
  }
  return field_of(image);
}

}  // namespace

Field sample_signal(int end) {
  Array signal{{400}};
  const auto bump = [](double offset) { return std::exp(-offset * offset / (2 * 14 * 14)); };
  for (int k = 0; k < 400; ++k)
    signal.values.push_back(1 + 0.8 * (bump(k - 60 - 220 * end) - bump(k - 120 - 220 * end)));
  return {Field::Kind::array, {signal}};
}

Field sample_picture(int end) {
  return painted(384, 256, 8, [end](glm::vec2 place) {
    const auto fill = [](float depth) { return glm::smoothstep(-0.012F, 0.012F, depth); };
    if (end == 0) {
      const float radius = glm::distance(place, {0.36F, 0.36F});
      return glm::vec3(1, 0.62F, 0.2F) * fill(0.07F - std::abs(radius - 0.19F));
    }
    const glm::vec2 offset = place - glm::vec2(1.12F, 0.64F);
    const float reach = 0.21F + 0.07F * std::cos(5 * std::atan2(offset.x, -offset.y));
    return glm::vec3(0.3F, 0.65F, 1) * fill(reach - glm::length(offset));
  });
}

Field sample_panorama(int end) {
  const auto way = [](glm::vec2 place) {
    const glm::vec2 angles = glm::pi<float>() * place;
    return glm::vec3(std::sin(angles.y) * glm::vec2(std::cos(angles.x), std::sin(angles.x)),
                     std::cos(angles.y));
  };
  const glm::vec3 sun = way(end == 0 ? glm::vec2(0.6F, 0.42F) : glm::vec2(1.2F, 0.3F));
  return painted(512, 256, 32, [&](glm::vec2 place) {
    const glm::vec3 here = way(place);
    const float gap = glm::distance(here, sun);
    const glm::vec3 tint = end == 0 ? glm::vec3(1, 0.55F, 0.25F) : glm::vec3(1, 0.95F, 0.85F);
    const glm::vec3 sky =
        glm::vec3(0.02F, 0.035F, 0.08F) * (1.4F - here.z) +
        tint * (30 * std::exp(-gap * gap / 0.005F) + 0.8F * std::exp(-gap / 0.22F));
    return glm::mix(glm::vec3(0.02F, 0.018F, 0.012F), sky, glm::smoothstep(-0.01F, 0.01F, here.z));
  });
}

}  // namespace ot::demo
