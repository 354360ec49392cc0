#pragma once

#include "viewer/session.hpp"

struct GLFWwindow;

namespace ot::viewer {

/// A window whose OpenGL 3.3 core context is current while it lives.
class Window {
 public:
  /// A `scale` of 0 follows the display. Throws InputError if no window can be opened.
  Window(const std::string& title, program::Size size, double scale);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Shows the session until the window is closed, drawing only when something has changed.
  void run(Session& session);

  /// Has `run` draw a frame. Any thread may call it.
  static void wake();

 private:
  GLFWwindow* handle_ = nullptr;
  float scale_;
};

}  // namespace ot::viewer
