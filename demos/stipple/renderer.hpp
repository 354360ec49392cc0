#pragma once

#include "stipple/loop.hpp"
#include "viewer/gl.hpp"

namespace ot::demo {

/// Which marks to show, apart from the time within their step.
struct Scene {
  std::shared_ptr<const Loop> loop;
  bool random = false;
  std::size_t step = 0;
  MarkStyle style;

  [[nodiscard]] std::vector<Move> moves() const {
    return ot::moves(loop->stipples, random ? loop->random : loop->optimal, step, style);
  }
  bool operator==(const Scene&) const = default;
};

/// Uploads a step's moves once, and leaves the motion to the vertex shader.
class StippleRenderer {
 public:
  void draw(const Scene& scene, float time, float trails, const viewer::Frame& frame);

 private:
  struct Uploaded {
    Scene scene;
    viewer::gl::Vertices moves{4, 4, 4, 4};
    float reach = 0;  ///< Of the largest mark, from its centre.
  };

  viewer::gl::Program paper_{"sheet", "paper"};
  viewer::gl::Program marks_{"marks"};
  viewer::gl::Quad quad_;
  std::array<Uploaded, 2> uploaded_;  ///< Optimal and random.
};

}  // namespace ot::demo
