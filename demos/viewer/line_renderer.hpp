#pragma once

#include "viewer/demo.hpp"
#include "viewer/gl.hpp"

namespace ot::viewer {

struct Segment {
  glm::vec2 from;
  glm::vec2 to;
  glm::vec4 colour;  ///< sRGB and opacity.
  float width;       ///< In the view's units.
};

/// Adds a segment between each two points in turn.
void add_path(std::vector<Segment>& segments, std::span<const glm::vec2> points, glm::vec4 colour,
              float width);

/// Draws smooth lines with round ends in a flat view.
class LineRenderer {
 public:
  void draw(const std::vector<Segment>& segments, const Frame& frame);

 private:
  gl::Program program_{"line"};
  gl::Vertices vertices_{4, 4, 1};
};

}  // namespace ot::viewer
