#include "viewer/window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>

#include <algorithm>
#include <utility>

#include "viewer/interface.hpp"

namespace ot::viewer {
namespace {

/// What GLFW's callbacks reach.
struct Listener {
  Session& session;
  Interface& interface;
  bool has_input = true;
};

Listener& heard(GLFWwindow* window) {
  auto& listener = *static_cast<Listener*>(glfwGetWindowUserPointer(window));
  listener.has_input = true;
  return listener;
}

void on_key(GLFWwindow* window, int key, int scancode, int action, int modifiers) {
  Interface& interface = heard(window).interface;
  if (action == GLFW_RELEASE) return;
  if (key == GLFW_KEY_LEFT) interface.press(Shortcut::earlier);
  if (key == GLFW_KEY_RIGHT) interface.press(Shortcut::later);
  if (action == GLFW_REPEAT) return;
  if (key == GLFW_KEY_ESCAPE) interface.press(Shortcut::escape);
  if (key == GLFW_KEY_ENTER || key == GLFW_KEY_KP_ENTER) interface.press(Shortcut::confirm);
  // Letters go by what the layout prints on the key, not by where the key is.
  const char* letter = glfwGetKeyName(key, scancode);
  if (letter == nullptr || (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) == 0) return;
  if (*letter == 'o') interface.press(Shortcut::open);
  if (*letter == 's') interface.press(Shortcut::save);
  if (*letter == 'c') interface.press(Shortcut::copy);
  if (*letter == 'z') interface.press(Shortcut::undo);
  if (*letter == 'q') glfwSetWindowShouldClose(window, GLFW_TRUE);
}

void on_character(GLFWwindow* window, unsigned character) {
  Interface& interface = heard(window).interface;
  if (character == ' ') interface.press(Shortcut::play);
  if (character == 'f' || character == 'F') interface.press(Shortcut::fit);
  if (character == '?') interface.press(Shortcut::help);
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
  glfwSetDropCallback(handle, [](GLFWwindow* window, int count, const char** files) {
    heard(window).session.open({files, files + count});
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

Window::Window(const std::string& title, program::Size size, double scale)
    : scale_(static_cast<float>(scale)) {
  if (glfwInit() == GLFW_FALSE) refuse();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  handle_ =
      glfwCreateWindow(size.width, size.height, (title + " - libot").c_str(), nullptr, nullptr);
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

void Window::run(Session& session) {
  int width = 0;
  int pixels = 0;
  glfwGetWindowSize(handle_, &width, nullptr);
  glfwGetFramebufferSize(handle_, &pixels, nullptr);
  Interface interface(session, scale_, static_cast<float>(pixels) / static_cast<float>(width));
  Listener listener{session, interface};
  listen(handle_, listener);
  ImGui_ImplGlfw_InitForOpenGL(handle_, true);

  int frames_owed = 0;
  while (glfwWindowShouldClose(handle_) == GLFW_FALSE) {
    const std::uint64_t revision = session.revision();
    const bool ended = session.update().has_value();
    ImGui_ImplGlfw_NewFrame();
    interface.draw();
    glfwSwapBuffers(handle_);
    // Dear ImGui takes a few frames to settle after a change.
    if (std::exchange(listener.has_input, false) || ended || session.moving() ||
        session.revision() != revision) {
      frames_owed = 3;
    }
    if (frames_owed > 0 || interface.animating()) {
      frames_owed = std::max(frames_owed - 1, 0);
      glfwPollEvents();
    } else if (interface.waits_for_time()) {
      glfwWaitEventsTimeout(0.1);
    } else {
      glfwWaitEvents();
    }
  }
  ImGui_ImplGlfw_Shutdown();
}

}  // namespace ot::viewer
