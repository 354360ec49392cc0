#pragma once

#include "viewer/demo.hpp"
#include "viewer/gl.hpp"

namespace ot::viewer {

/// Draws a picture in a flat view, on a rectangle of `size` about the origin.
class PictureRenderer {
 public:
  void draw(const gl::Texture& picture, glm::vec2 size, const Frame& frame) const;

 private:
  gl::Program program_{"sheet", "picture"};
  gl::Quad quad_;
};

}  // namespace ot::viewer
