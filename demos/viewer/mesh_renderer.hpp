#pragma once

#include "ot/core/mesh.hpp"
#include "viewer/demo.hpp"
#include "viewer/gl.hpp"

namespace ot::viewer {

struct MeshVertex {
  glm::vec3 position;
  glm::vec3 normal;
  glm::vec3 colour;  ///< sRGB.
};

struct Surface {
  std::vector<MeshVertex> vertices;
  std::vector<glm::uvec3> triangles;
  bool closed = false;  ///< The triangles face outwards, and their backs are never seen.
};

/// A mesh in a view's space, with smooth normals and one colour.
Surface surface_of(const Mesh& mesh, const Eigen::Affine3d& to_view, glm::vec3 colour);

/// Draws triangles in a solid view, softly lit, with their shadow on the ground under them.
class MeshRenderer {
 public:
  /// The ground is at the height `ground`, or by default touches the surface.
  void upload(const Surface& surface, std::optional<float> ground = {});
  /// With another `shading`, that program must start from mesh.vert.
  void draw(const Frame& frame, const gl::Program* shading = nullptr) const;
  /// See-through, and with no shadow. Draw it last.
  void draw_ghost(const Frame& frame) const;

 private:
  struct Programs {
    gl::Program surface{"mesh"};
    gl::Program ghost{"mesh", "mesh_ghost"};
    gl::Program silhouette{"mesh", "mesh_silhouette"};
    gl::Program blur{"shadow_blur"};
    gl::Program ground{"ground"};
  };
  /// All renderers share one set.
  static std::shared_ptr<const Programs> shared_programs();
  void draw_faces() const;

  std::shared_ptr<const Programs> programs_ = shared_programs();
  gl::Vertices vertices_{3, 3, 3};
  gl::Quad quad_;
  gl::Target from_above_{{96, 96}, false};
  gl::Target shadow_{{96, 96}, false};
  bool closed_ = false;
  glm::vec3 ground_centre_{0};
  float ground_reach_ = 1;
};

}  // namespace ot::viewer
