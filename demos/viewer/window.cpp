#include "viewer/window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>

#include <algorithm>
#include <utility>

#include "viewer/gl.hpp"

namespace ot::viewer {
namespace {

/// What GLFW's callbacks reach.
struct Listener {
  Page& page;
  bool has_input = true;
};

Listener& heard(GLFWwindow* window) {
  auto& listener = *static_cast<Listener*>(glfwGetWindowUserPointer(window));
  listener.has_input = true;
  return listener;
}

void on_key(GLFWwindow* window, int key, int scancode, int action, int modifiers) {
  Page& page = heard(window).page;
  if (action == GLFW_RELEASE) return;
  if (key == GLFW_KEY_LEFT) page.press(Shortcut::earlier);
  if (key == GLFW_KEY_RIGHT) page.press(Shortcut::later);
  if (action == GLFW_REPEAT) return;
  if (key == GLFW_KEY_ESCAPE) page.press(Shortcut::escape);
  if (key == GLFW_KEY_ENTER || key == GLFW_KEY_KP_ENTER) page.press(Shortcut::confirm);
  // Letters go by what the layout prints on the key, not by where the key is.
  const char* letter = glfwGetKeyName(key, scancode);
  if (letter == nullptr || (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) == 0) return;
  if (*letter == 'o') page.press(Shortcut::open);
  if (*letter == 's') page.press(Shortcut::save);
  if (*letter == 'c') page.press(Shortcut::copy);
  if (*letter == 'z') page.press(Shortcut::undo);
  if (*letter == 'q') page.press(Shortcut::quit);
}

void on_character(GLFWwindow* window, unsigned character) {
  Page& page = heard(window).page;
  if (character == ' ') page.press(Shortcut::play);
  if (character == 'f' || character == 'F') page.press(Shortcut::fit);
  if (character == '?') page.press(Shortcut::help);
}

void listen(GLFWwindow* handle, Listener& listener) {
  const auto notice = [](GLFWwindow* window, auto...) { heard(window); };
  glfwSetWindowUserPointer(handle, &listener);
  glfwSetKeyCallback(handle, on_key);
  glfwSetCharCallback(handle, on_character);
  glfwSetCursorPosCallback(handle, notice);
  glfwSetCursorEnterCallback(handle, notice);
  glfwSetMouseButtonCallback(handle, notice);
  glfwSetScrollCallback(handle, notice);
  glfwSetWindowRefreshCallback(handle, notice);
  glfwSetFramebufferSizeCallback(handle, notice);
  glfwSetWindowCloseCallback(handle,
                             [](GLFWwindow* window) { heard(window).page.press(Shortcut::quit); });
  glfwSetDropCallback(handle, [](GLFWwindow* window, int count, const char** files) {
    heard(window).page.drop({files, files + count});
  });
}

[[noreturn]] void refuse() {
  const char* cause = nullptr;
  glfwGetError(&cause);
  const std::string message =
      fmt::format("cannot open a window ({}); -o, --screenshot and --json need none",
                  cause != nullptr ? cause : "OpenGL 3.3 is missing");
  glfwTerminate();
  throw InputError(message);
}

}  // namespace

Window::Window(const std::string& title, const Display& display)
    : scale_(static_cast<float>(display.scale)) {
  if (glfwInit() == GLFW_FALSE) refuse();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  handle_ = glfwCreateWindow(display.window.width, display.window.height,
                             (title + " - libot").c_str(), nullptr, nullptr);
  if (handle_ == nullptr) refuse();
  glfwSetWindowSizeLimits(handle_, 320, 320, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(handle_);
  if (gladLoadGL(glfwGetProcAddress) == 0) refuse();
  glfwSwapInterval(1);
  if (scale_ == 0) glfwGetWindowContentScale(handle_, &scale_, nullptr);
}

Window::~Window() {
  glfwTerminate();
}

void Window::wake() {
  glfwPostEmptyEvent();
}

Page::Scale Window::scale() const {
  int width = 0;
  int pixels = 0;
  glfwGetWindowSize(handle_, &width, nullptr);
  glfwGetFramebufferSize(handle_, &pixels, nullptr);
  return {scale_, static_cast<float>(pixels) / static_cast<float>(width)};
}

void Window::run(Page& page) {
  Listener listener{page};
  listen(handle_, listener);
  ImGui_ImplGlfw_InitForOpenGL(handle_, true);

  int frames_owed = 0;
  while (!page.closed()) {
    ImGui_ImplGlfw_NewFrame();
    const bool changed = page.advance();
    glfwSwapBuffers(handle_);
    // Dear ImGui takes a few frames to settle after a change.
    if (std::exchange(listener.has_input, false) || changed || Page::has_queued_input())
      frames_owed = 3;
    if (frames_owed > 0 || page.animating() || page.closed()) {
      frames_owed = std::max(frames_owed - 1, 0);
      glfwPollEvents();
    } else if (Page::waits_for_time()) {
      glfwWaitEventsTimeout(0.1);
    } else {
      glfwWaitEvents();
    }
  }
  ImGui_ImplGlfw_Shutdown();
}

}  // namespace ot::viewer
