#pragma once

#include <array>

#include "field/field.hpp"
#include "ot/graphics/control.hpp"
#include "viewer/line_renderer.hpp"
#include "viewer/picture_renderer.hpp"

namespace ot::demo {

using Ends = std::array<Field, 2>;

/// The size of the flat view that shows a field. Its height is 1.
glm::vec2 view_size(const Field& field);

/// Draws fields on the scale of two ends: a signal as a curve, a picture as it is, and any other
/// array as a map of its most extreme value over the axes after the second.
class FieldPainter {
 public:
  void draw(const Field& field, const Ends& ends, glm::vec3 colour, const viewer::Frame& frame);
  /// Over a value function.
  void draw_course(const Course& course, const std::vector<Trajectory>& runs,
                   const viewer::Frame& frame);

 private:
  viewer::PictureRenderer pictures_;
  viewer::LineRenderer lines_;
};

}  // namespace ot::demo
