#include "viewer/camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

namespace ot::viewer {
namespace {

float longest(const View& view) {
  return std::max({view.size.x, view.size.y, view.solid ? view.size.z : 0});
}

}  // namespace

float Camera::scale(const View& view, glm::vec2 pixels) const {
  // A solid view has room to turn about the vertical, and to tip.
  const float across = 1.06F * std::hypot(view.size.x, view.size.z);
  const glm::vec2 extent =
      view.solid ? glm::vec2(across, glm::length(view.size)) : glm::vec2(view.size);
  return zoom_ * longest(view) * std::min(pixels.x / extent.x, pixels.y / extent.y);
}

glm::mat3 Camera::axes(const View& view) const {
  if (!view.solid) return glm::identity<glm::mat3>();
  const glm::vec3 right(std::cos(yaw_), 0, -std::sin(yaw_));
  const glm::vec3 into(-std::sin(yaw_) * std::cos(pitch_), -std::sin(pitch_),
                       -std::cos(yaw_) * std::cos(pitch_));
  return {right, glm::cross(into, right), into};
}

Frame Camera::frame(const View& view, glm::vec2 pixels) const {
  const glm::vec3 target = view.centre + offset_ * longest(view);
  const glm::vec2 half = pixels / 2.0F * longest(view) / scale(view, pixels);
  if (!view.solid) {
    return {pixels, glm::translate(glm::mat4(1), -target),
            glm::ortho(-half.x, half.x, half.y, -half.y)};
  }
  const glm::mat3 screen = axes(view);
  const float distance = 2.25F * glm::length(view.size) / zoom_;
  return {pixels, glm::lookAt(target - distance * screen[2], target, -screen[1]),
          glm::perspective(2 * std::atan(half.y / distance), pixels.x / pixels.y, distance / 50,
                           distance + 8 * longest(view))};
}

void Camera::orbit(glm::vec2 drag, glm::vec2 pixels) {
  const glm::vec2 turn = 3.5F * drag / std::min(pixels.x, pixels.y);
  yaw_ -= turn.x;
  pitch_ = std::clamp(pitch_ + turn.y, -1.55F, 1.55F);
}

void Camera::pan(glm::vec2 drag, const View& view, glm::vec2 pixels) {
  offset_ -= axes(view) * glm::vec3(drag, 0) / scale(view, pixels);
}

void Camera::zoom(float factor, glm::vec2 cursor, const View& view, glm::vec2 pixels) {
  const glm::vec2 from_centre = cursor - pixels / 2.0F;
  pan(-from_centre, view, pixels);
  zoom_ = std::clamp(zoom_ * factor, 0.25F, 200.0F);
  pan(from_centre, view, pixels);
}

}  // namespace ot::viewer
