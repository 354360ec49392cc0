#include "viewer/picture_renderer.hpp"

namespace ot::viewer {

void PictureRenderer::draw(const gl::Texture& picture, glm::vec2 size, const Frame& frame) const {
  picture.bind(0);
  program_.set("transform", frame.projection * frame.view).set("size", size);
  quad_.draw();
}

}  // namespace ot::viewer
