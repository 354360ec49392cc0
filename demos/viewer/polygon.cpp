#include "viewer/polygon.hpp"

#include <algorithm>
#include <glm/gtc/constants.hpp>
#include <numeric>

namespace ot::viewer {
namespace {

glm::vec2 corner(int k, int corners) {
  if (corners < 3) return {corners == 1 ? 0 : k == 0 ? -0.8F : 0.8F, 0};
  const float angle = glm::two_pi<float>() * static_cast<float>(k) / static_cast<float>(corners);
  const glm::vec2 way(-std::sin(angle), -std::cos(angle));
  return corners == 3 ? 0.92F * way + glm::vec2(0, 0.23F) : 0.8F * way;
}

}  // namespace

glm::vec2 place_of(const std::vector<double>& weights) {
  const int corners = static_cast<int>(weights.size());
  const double total = std::reduce(weights.begin(), weights.end());
  glm::vec2 place(0);
  for (int k = 0; k < corners; ++k)
    place += static_cast<float>(weights[k] / total) * corner(k, corners);
  return place;
}

std::vector<double> weights_at(glm::vec2 place, int corners) {
  if (corners == 1) return {1};
  if (corners == 2) {
    const double share = std::clamp(place.x / 1.6 + 0.5, 0.0, 1.0);
    return {1 - share, share};
  }
  const auto depth = [&](int edge) {
    const glm::vec2 from = corner(edge, corners);
    const glm::vec2 along = corner(edge + 1, corners) - from;
    return std::max<double>(along.y * (place.x - from.x) - along.x * (place.y - from.y), 1e-9);
  };
  std::vector<double> weights(corners);
  for (int k = 0; k < corners; ++k) weights[k] = 1 / (depth(k + corners - 1) * depth(k));
  const double total = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight /= total;
  return weights;
}

std::vector<glm::vec2> swatch_places(int corners) {
  std::vector<glm::vec2> places;
  const auto add = [&](int from, int to, float share) {
    places.push_back(glm::mix(corner(from, corners), corner(to, corners), share));
  };
  if (corners == 2) {
    for (const float share : {0.25F, 0.5F, 0.75F}) add(0, 1, share);
  } else if (corners == 3) {
    for (int a = 0; a < 4; ++a) {
      for (int b = a == 0 ? 1 : 0; b < 4 && a + b <= 4; ++b)
        places.push_back(place_of({1.0 * a, 1.0 * b, 4.0 - a - b}));
    }
  } else if (corners > 3) {
    places.emplace_back(0);
    for (int k = 0; k < corners && corners <= 6; ++k) {
      add(k, k + 1, 0.5F);
      places.push_back(corner(k, corners) / 2.0F);
    }
  }
  for (int k = 0; k < corners; ++k) places.push_back(corner(k, corners));
  return places;
}

}  // namespace ot::viewer
