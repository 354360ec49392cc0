#pragma once

#include <map>

#include "shape/scene.hpp"
#include "viewer/picture_renderer.hpp"

namespace ot::demo {

/// Keeps a scene's surfaces and slices in OpenGL for as long as they stay the same.
class ShapeRenderer {
 public:
  void show(const std::shared_ptr<const Scene>& scene);

  void draw_exhibit(Scene::Place place, const viewer::Frame& frame);
  void draw_member(int member, const viewer::Frame& frame);
  void draw_slice(Scene::Place place, int axis, double position, const viewer::Frame& frame);

 private:
  const viewer::MeshRenderer& renderer_for(const SurfacePointer& surface,
                                           std::optional<float> ground);

  std::shared_ptr<const Scene> scene_;
  std::map<SurfacePointer, viewer::MeshRenderer> meshes_;
  std::pair<int, double> sliced_at_;
  std::map<Scene::Place, viewer::gl::Texture> slices_;
  viewer::PictureRenderer pictures_;
  viewer::MeshRenderer spare_;  ///< Keeps the shared shaders while the others come and go.
};

}  // namespace ot::demo
