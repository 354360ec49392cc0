#pragma once

#include "clips/reel.hpp"
#include "viewer/picture_renderer.hpp"

namespace ot::demo {

/// A flat view of a still's shape.
viewer::View view_of(const Still& still, std::string label, std::string note = {},
                     double* wipe = nullptr);

class WipeRenderer {
 public:
  void draw(const Still& still, const viewer::Frame& frame) const {
    draw_within(still, still, frame);
  }
  /// Whole, in a view of the shape of `room`.
  void draw_within(const Still& still, const Still& room, const viewer::Frame& frame) const;
  /// `before` is left of the wipe.
  void draw(const Still& before, const Still& after, double wipe, const viewer::Frame& frame) const;

 private:
  viewer::PictureRenderer pictures_;
  viewer::gl::Texture texture_;
};

}  // namespace ot::demo
