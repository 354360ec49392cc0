#pragma once

#include <glm/glm.hpp>

#include "ot/graphics/material_table.hpp"

namespace ot::demo {

/// A few half vectors that stand for a whole table, for summing the light of an environment.
struct Quadrature {
  /// With the σ of the patch of outgoing directions that each stands for, in radians.
  std::vector<glm::vec4> nodes;
  int azimuths = 1;  ///< All the way round.
  /// The light that each node reflects, by azimuth, elevation and node.
  std::vector<glm::vec4> weights;
};

Quadrature quadrature_of(const MaterialTable& table, int most_nodes);

}  // namespace ot::demo
