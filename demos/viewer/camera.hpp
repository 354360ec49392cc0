#pragma once

#include "viewer/demo.hpp"

namespace ot::viewer {

/// How a view is looked at, relative to the fit of its box, so that one camera can serve several
/// views. The default shows the whole box. Positions are in pixels from the view's top left.
class Camera {
 public:
  [[nodiscard]] Frame frame(const View& view, glm::vec2 pixels) const;

  void orbit(glm::vec2 drag, glm::vec2 pixels);
  void turn(float radians) { yaw_ += radians; }
  void pan(glm::vec2 drag, const View& view, glm::vec2 pixels);
  /// What lies under `cursor` stays there.
  void zoom(float factor, glm::vec2 cursor, const View& view, glm::vec2 pixels);

  bool operator==(const Camera&) const = default;

 private:
  /// Pixels to the box's longest side.
  [[nodiscard]] float scale(const View& view, glm::vec2 pixels) const;
  /// Its columns are the screen's right, down and into directions in the view's space.
  [[nodiscard]] glm::mat3 axes(const View& view) const;

  float zoom_ = 1;
  glm::vec3 offset_{0};  ///< Of the point looked at, in longest sides.
  float yaw_ = 0.6F;
  float pitch_ = 0.35F;
};

}  // namespace ot::viewer
