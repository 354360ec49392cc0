#pragma once

// The polygon that has an input at each corner, in a flat view that runs from −1 to 1.

#include <glm/glm.hpp>
#include <vector>

namespace ot::viewer {

glm::vec2 place_of(const std::vector<double>& weights);

/// Wachspress's coordinates. Outside the polygon they are those of its edge.
std::vector<double> weights_at(glm::vec2 place, int corners);

/// Places spread over the polygon, with its corners last.
std::vector<glm::vec2> swatch_places(int corners);

}  // namespace ot::viewer
