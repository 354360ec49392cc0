#include "viewer/line_renderer.hpp"

namespace ot::viewer {

void add_path(std::vector<Segment>& segments, std::span<const glm::vec2> points, glm::vec4 colour,
              float width) {
  for (std::size_t k = 1; k < points.size(); ++k)
    segments.push_back({points[k - 1], points[k], colour, width});
}

void LineRenderer::draw(const std::vector<Segment>& segments, const Frame& frame) {
  vertices_.upload(segments);
  program_.set("transform", frame.projection * frame.view).set("pixels", glm::vec2(frame.pixels));
  vertices_.draw_quads();
}

}  // namespace ot::viewer
