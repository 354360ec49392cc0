#pragma once

#include "viewer/canvas.hpp"
#include "viewer/file_dialog.hpp"
#include "viewer/panel.hpp"

namespace ot::viewer {

enum class Shortcut { play, fit, help, open, save, copy, undo, earlier, later, escape, confirm };

/// Everything in the window. It owns the Dear ImGui context.
class Interface {
 public:
  /// `scale` is in pixels, of which a unit of window coordinates has `pixel_ratio`.
  Interface(Session& session, float scale, float pixel_ratio);
  Interface(const Interface&) = delete;
  Interface& operator=(const Interface&) = delete;
  ~Interface();

  void press(Shortcut shortcut) { pressed_.push_back(shortcut); }

  /// Draws a frame into the bound framebuffer.
  void draw();
  /// Draws without a window, and returns the pixels as `gl::Target::read` does.
  std::vector<std::uint8_t> capture(glm::ivec2 size);

  [[nodiscard]] bool animating() const { return session_.animating() || canvas_.spinning(); }
  /// Whether something will change with time alone, such as a tooltip that is about to show.
  [[nodiscard]] bool waits_for_time() const;

 private:
  void act(Shortcut shortcut);

  Session& session_;
  Panel panel_;
  Canvas canvas_;
  FileDialog dialog_;
  std::vector<Shortcut> pressed_;
  bool shows_keys_ = false;
};

}  // namespace ot::viewer
