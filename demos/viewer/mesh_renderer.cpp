#include "viewer/mesh_renderer.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace ot::viewer {

Surface surface_of(const Mesh& mesh, const Eigen::Affine3d& to_view, glm::vec3 colour) {
  Surface surface;
  surface.vertices.reserve(mesh.vertices.size());
  for (const Point& vertex : mesh.vertices) {
    const Point place = to_view * vertex;
    surface.vertices.push_back({{place.x(), place.y(), place.z()}, {0, 1e-15F, 0}, colour});
  }
  surface.triangles.reserve(mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    surface.triangles.emplace_back(a, b, c);
    const glm::vec3 first = surface.vertices[a].position;
    const glm::vec3 area =
        glm::cross(surface.vertices[b].position - first, surface.vertices[c].position - first);
    for (const int corner : {a, b, c}) surface.vertices[corner].normal += area;
  }
  for (MeshVertex& vertex : surface.vertices) vertex.normal = glm::normalize(vertex.normal);
  return surface;
}

std::shared_ptr<const MeshRenderer::Programs> MeshRenderer::shared_programs() {
  static std::weak_ptr<const Programs> kept;
  std::shared_ptr<const Programs> programs = kept.lock();
  if (!programs) kept = programs = std::make_shared<Programs>();
  return programs;
}

void MeshRenderer::upload(const Surface& surface, std::optional<float> ground) {
  closed_ = surface.closed;
  vertices_.upload(surface.vertices);
  vertices_.upload_indices(surface.triangles);
  glm::vec3 low = surface.vertices.empty() ? glm::vec3(0) : surface.vertices[0].position;
  glm::vec3 high = low;
  for (const MeshVertex& vertex : surface.vertices) {
    low = glm::min(low, vertex.position);
    high = glm::max(high, vertex.position);
  }
  ground_centre_ = {(low.x + high.x) / 2, ground.value_or(low.y), (low.z + high.z) / 2};
  ground_reach_ = std::max(0.7F * glm::distance(low, high), 1e-20F);

  // The shadow is the mesh seen from straight above, darkest where it comes closest to the ground.
  const float r = ground_reach_;
  const GLboolean had_depth = glIsEnabled(GL_DEPTH_TEST);
  from_above_.begin();
  glBlendEquation(GL_MAX);
  programs_->silhouette
      .set("view", glm::lookAt(ground_centre_, ground_centre_ + glm::vec3(0, 1, 0), {0, 0, 1}))
      .set("projection", glm::ortho(-r, r, -r, r, -r, 2 * r))
      .set("reach", r);
  draw_faces();
  glBlendEquation(GL_FUNC_ADD);
  from_above_.end();
  shadow_.begin();
  from_above_.texture().bind(0);
  programs_->blur.set("silhouette", 0);
  quad_.draw();
  shadow_.end();
  if (had_depth == GL_TRUE) glEnable(GL_DEPTH_TEST);
}

void MeshRenderer::draw_faces() const {
  if (closed_) glEnable(GL_CULL_FACE);
  vertices_.draw(GL_TRIANGLES);
  glDisable(GL_CULL_FACE);
}

void MeshRenderer::draw(const Frame& frame, const gl::Program* shading) const {
  (shading != nullptr ? *shading : programs_->surface)
      .set("view", frame.view)
      .set("projection", frame.projection);
  draw_faces();
  shadow_.texture().bind(0);
  programs_->ground.set("transform", frame.projection * frame.view)
      .set("centre", ground_centre_)
      .set("reach", ground_reach_);
  glDepthMask(GL_FALSE);
  quad_.draw();
  glDepthMask(GL_TRUE);
}

void MeshRenderer::draw_ghost(const Frame& frame) const {
  programs_->ghost.set("view", frame.view).set("projection", frame.projection);
  glDepthMask(GL_FALSE);
  vertices_.draw(GL_TRIANGLES);
  glDepthMask(GL_TRUE);
}

}  // namespace ot::viewer
