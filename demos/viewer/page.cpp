#include "viewer/page.hpp"

#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <utility>

#include "ot/io/output.hpp"
#include "viewer/exporter.hpp"
#include "viewer/widgets.hpp"

namespace ot::viewer {

Page::Page(Scale scale) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ui::apply_theme(scale.pixels, scale.pixel_ratio);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Page::~Page() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
}

bool Page::advance() {
  draw();
  return false;
}

void Page::draw() {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
  lay_out();
  ImGui::Render();

  const ImVec4 backdrop = ImGui::ColorConvertU32ToFloat4(ui::colour::canvas);
  glClearColor(backdrop.x, backdrop.y, backdrop.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

std::vector<std::uint8_t> Page::capture(glm::ivec2 size) {
  const gl::Target target(size, false);
  ImGui::GetIO().DisplaySize = ui::point(size);
  // Layout takes its measurements from the frames before.
  for (int frame = 0; frame < 3; ++frame) {
    target.begin();
    draw();
    target.end();
  }
  return target.read();
}

bool Page::waits_for_time() {
  return ui::tooltip_pending() || ImGui::GetIO().WantTextInput;
}

bool Page::has_queued_input() {
#if IMGUI_VERSION_NUM >= 18700
  return !ImGui::GetCurrentContext()->InputEventsQueue.empty();
#else
  return false;
#endif
}

std::vector<Shortcut> Page::take_pressed() {
  // Enter must not overtake the text before it.
  if (has_queued_input()) return {};
  return std::exchange(pressed_, {});
}

void Display::declare(program::Parameters& table) {
  table.file("--screenshot", screenshot, "Draw the finished window into a .png, with no display.");
  table.size("--window", window, 320, 8192, "The size of the window or the screenshot.");
  table.number("--scale", "", scale, 0, 4, "Enlarges the panel and text; 0 follows the display.");
}

void Display::check_screenshot(const program::Paths& inputs) const {
  io::check_extension(screenshot, std::vector<std::string>{".png"});
  io::check_output(screenshot, inputs);
}

void Display::write_screenshot(Page&& page) const {
  const glm::ivec2 size(window.width, window.height);
  write_picture(screenshot, size, page.capture(size));
}

}  // namespace ot::viewer
