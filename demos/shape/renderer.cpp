#include "shape/renderer.hpp"

#include <algorithm>
#include <utility>

namespace ot::demo {

void ShapeRenderer::show(const std::shared_ptr<const Scene>& scene) {
  if (scene == scene_) return;
  scene_ = scene;
  slices_.clear();
  std::erase_if(meshes_, [&](const auto& entry) {
    return std::ranges::count(scene->gallery.members, entry.first, &Member::surface) == 0;
  });
}

const viewer::MeshRenderer& ShapeRenderer::renderer_for(const SurfacePointer& surface,
                                                        std::optional<float> ground) {
  const auto [entry, is_new] = meshes_.try_emplace(surface);
  if (is_new) entry->second.upload(*surface, ground);
  return entry->second;
}

void ShapeRenderer::draw_exhibit(Scene::Place place, const viewer::Frame& frame) {
  const auto ground = static_cast<float>(scene_->box.min().y());
  renderer_for(scene_->exhibits[place].surface, ground).draw(frame);
  if (place == Scene::damaged && scene_->ghost) renderer_for(scene_->ghost, {}).draw_ghost(frame);
}

void ShapeRenderer::draw_member(int member, const viewer::Frame& frame) {
  renderer_for(scene_->gallery.members[member].surface, {}).draw(frame);
}

void ShapeRenderer::draw_slice(Scene::Place place, int axis, double position,
                               const viewer::Frame& frame) {
  const std::pair at(axis, position);
  if (std::exchange(sliced_at_, at) != at) slices_.clear();
  if (!slices_.contains(place))
    slices_.try_emplace(place, slice_of(*scene_, place, axis, position));
  pictures_.draw(slices_.at(place), slice_size(*scene_, axis), frame);
}

}  // namespace ot::demo
