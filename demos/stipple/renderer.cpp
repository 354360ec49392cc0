#include "stipple/renderer.hpp"

#include <algorithm>
#include <cmath>

namespace ot::demo {

void StippleRenderer::draw(const Scene& scene, float time, float trails,
                           const viewer::Frame& frame) {
  static_assert(sizeof(Move) == 16 * sizeof(float), "marks.vert reads a Move as four vectors");
  Uploaded& uploaded = uploaded_[scene.random ? 1 : 0];
  if (uploaded.scene != scene) {
    const std::vector<Move> moves = scene.moves();
    uploaded.scene = scene;
    uploaded.moves.upload(moves);
    uploaded.reach = 0;
    for (const auto& [from, to] : moves) {
      uploaded.reach =
          std::max({uploaded.reach, from.radius + from.half_length, to.radius + to.half_length});
    }
  }
  const glm::mat4 transform = frame.projection * frame.view;
  const glm::vec2 pixels = frame.pixels;
  // A pixel of overlap leaves no line at the edge of an export whose size was rounded.
  const float pixel = 2 / (transform[0][0] * pixels.x);
  paper_.set("transform", transform)
      .set("size", scene.loop->sheet + 4 * pixel)
      .set("paper", glm::vec3(scene.loop->dark_paper ? 0 : 1));
  quad_.draw();

  marks_.set("transform", transform).set("pixels", pixels).set("time", time).set("as_point", 0);
  // Trails grow from nothing and catch up at the end, so that the pictures themselves are clean.
  const float trail_start = time * (1 - trails * (1 - std::pow(time, 4.0F)));
  if (trail_start < time) {
    marks_.set("trail_start", trail_start);
    uploaded.moves.draw_quads();
  }
  marks_.set("trail_start", -1.0F);
  // Points are several times faster than quads on a software renderer, but their size is limited.
  if (uploaded.reach / pixel < 14) {
    marks_.set("as_point", 1);
    uploaded.moves.draw(GL_POINTS);
  } else {
    uploaded.moves.draw_quads();
  }
}

}  // namespace ot::demo
