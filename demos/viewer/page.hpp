#pragma once

#include <glm/glm.hpp>

#include "program/command.hpp"

namespace ot::viewer {

enum class Shortcut {
  play,
  fit,
  help,
  open,
  save,
  copy,
  undo,
  earlier,
  later,
  escape,
  confirm,
  quit
};

/// What fills a window. It owns the Dear ImGui context.
class Page {
 public:
  struct Scale {
    float pixels;           ///< For a unit of the layout.
    float pixel_ratio = 1;  ///< Pixels for a unit of window coordinates.
  };

  explicit Page(Scale scale);
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;
  virtual ~Page();

  void press(Shortcut shortcut) { pressed_.push_back(shortcut); }
  virtual void drop(const program::Paths& /*files*/) {}

  /// Takes in any news, and draws a frame into the bound framebuffer. True if something changed.
  virtual bool advance();
  /// Draws without a window, and returns the pixels as `gl::Target::read` does.
  std::vector<std::uint8_t> capture(glm::ivec2 size);

  [[nodiscard]] bool closed() const { return closed_; }
  [[nodiscard]] virtual bool animating() const { return false; }
  /// Whether something will change with time alone, such as a tooltip that is about to show.
  [[nodiscard]] static bool waits_for_time();
  /// Newer versions of Dear ImGui spread a burst of input over several frames.
  [[nodiscard]] static bool has_queued_input();

 protected:
  /// Makes a frame's calls to Dear ImGui.
  virtual void lay_out() = 0;
  /// Since the last call.
  std::vector<Shortcut> take_pressed();
  void close() { closed_ = true; }

 private:
  void draw();

  std::vector<Shortcut> pressed_;
  bool closed_ = false;
};

/// The flags for the window, or for a picture of it.
struct Display {
  std::filesystem::path screenshot;
  program::Size window{1280, 800};
  double scale = 0;

  void declare(program::Parameters& table);
  [[nodiscard]] Page::Scale offscreen_scale() const {
    return {static_cast<float>(scale > 0 ? scale : 1)};
  }
  /// Throws InputError if the screenshot could not be written.
  void check_screenshot(const program::Paths& inputs) const;
  void write_screenshot(Page&& page) const;
};

}  // namespace ot::viewer
