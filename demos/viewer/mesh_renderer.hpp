#pragma once

#include "viewer/demo.hpp"
#include "viewer/gl.hpp"

namespace ot::viewer {

struct MeshVertex {
  glm::vec3 position;
  glm::vec3 normal;
  glm::vec3 colour;  ///< sRGB.
};

/// Draws triangles in a solid view, softly lit, with their shadow on the ground under them.
class MeshRenderer {
 public:
  /// Three vertices for each triangle.
  void upload(const std::vector<MeshVertex>& triangles);
  void draw(const Frame& frame) const;

 private:
  gl::Program surface_{"mesh"};
  gl::Program silhouette_{"mesh", "mesh_silhouette"};
  gl::Program ground_{"ground"};
  gl::Vertices vertices_{3, 3, 3};
  gl::Quad quad_;
  gl::Target from_above_{{96, 96}, false};
  glm::vec3 ground_centre_{0};
  float ground_reach_ = 1;
};

}  // namespace ot::viewer
