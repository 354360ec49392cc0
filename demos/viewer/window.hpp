#pragma once

#include "viewer/page.hpp"

struct GLFWwindow;

namespace ot::viewer {

/// A window whose OpenGL 3.3 core context is current while it lives.
class Window {
 public:
  /// Throws InputError if no window can be opened.
  Window(const std::string& title, const Display& display);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  [[nodiscard]] Page::Scale scale() const;

  /// Shows the page until the window is closed, drawing only when something has changed.
  void run(Page& page);

  /// Has `run` draw a frame. Any thread may call it.
  static void wake();

 private:
  GLFWwindow* handle_ = nullptr;
  float scale_;
};

}  // namespace ot::viewer
