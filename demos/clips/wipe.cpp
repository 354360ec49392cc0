#include "clips/wipe.hpp"

namespace ot::demo {
namespace {

glm::vec2 sheet_of(const Still& still) {
  return {1.0F * still.width / still.height, 1};
}

}  // namespace

viewer::View view_of(const Still& still, std::string label, std::string note, double* wipe) {
  return {.label = std::move(label),
          .note = std::move(note),
          .size = {sheet_of(still), 0},
          .wipe = wipe};
}

void WipeRenderer::draw_within(const Still& still, const Still& room,
                               const viewer::Frame& frame) const {
  texture_.bind(0);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, still.width, still.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               still.rgba.data());
  pictures_.draw(texture_, sheet_of(still) * std::min(sheet_of(room).x / sheet_of(still).x, 1.0F),
                 frame);
}

void WipeRenderer::draw(const Still& before, const Still& after, double wipe,
                        const viewer::Frame& frame) const {
  const auto split = static_cast<int>(wipe * frame.pixels.x);
  glEnable(GL_SCISSOR_TEST);
  glScissor(0, 0, split, frame.pixels.y);
  draw(before, frame);
  glScissor(split, 0, frame.pixels.x - split, frame.pixels.y);
  draw(after, frame);
  glDisable(GL_SCISSOR_TEST);
}

}  // namespace ot::demo
