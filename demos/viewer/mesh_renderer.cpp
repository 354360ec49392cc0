#include "viewer/mesh_renderer.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace ot::viewer {

void MeshRenderer::upload(const std::vector<MeshVertex>& triangles) {
  vertices_.upload(triangles);
  glm::vec3 low = triangles.empty() ? glm::vec3(0) : triangles[0].position;
  glm::vec3 high = low;
  for (const MeshVertex& vertex : triangles) {
    low = glm::min(low, vertex.position);
    high = glm::max(high, vertex.position);
  }
  ground_centre_ = {(low.x + high.x) / 2, low.y, (low.z + high.z) / 2};
  ground_reach_ = std::max(0.7F * glm::distance(low, high), 1e-20F);

  // The shadow is the mesh seen from straight above, darkest where it comes closest to the ground.
  const float r = ground_reach_;
  const GLboolean had_depth = glIsEnabled(GL_DEPTH_TEST);
  from_above_.begin();
  glBlendEquation(GL_MAX);
  silhouette_
      .set("view", glm::lookAt(ground_centre_, ground_centre_ + glm::vec3(0, 1, 0), {0, 0, 1}))
      .set("projection", glm::ortho(-r, r, -r, r, -r, 2 * r))
      .set("reach", r);
  vertices_.draw(GL_TRIANGLES);
  glBlendEquation(GL_FUNC_ADD);
  from_above_.end();
  if (had_depth == GL_TRUE) glEnable(GL_DEPTH_TEST);
}

void MeshRenderer::draw(const Frame& frame) const {
  surface_.set("view", frame.view).set("projection", frame.projection);
  vertices_.draw(GL_TRIANGLES);
  from_above_.texture().bind(0);
  ground_.set("transform", frame.projection * frame.view)
      .set("centre", ground_centre_)
      .set("reach", ground_reach_);
  quad_.draw();
}

}  // namespace ot::viewer
