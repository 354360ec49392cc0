#pragma once

#include <functional>
#include <optional>

#include "ot/core/image.hpp"
#include "support/programs.hpp"

namespace ot::test {

/// A demo's real window, filling an X server of its own, worked with mouse and keyboard.
class Screen {
 public:
  static constexpr int width = 1280;
  static constexpr int height = 800;

  /// Returns once the window has drawn its panel.
  explicit Screen(const Arguments& demo);
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  void xdotool(Arguments arguments) const;
  /// Runs another of our programs on this screen, to its end.
  [[nodiscard]] io::ProcessResult run(const Arguments& program) const;
  void drag(int from_x, int from_y, int to_x, int to_y) const;
  /// Opens a dialog with `shortcut`, and enters a path.
  void enter_path(const std::string& shortcut, const std::filesystem::path& path) const;
  /// What Ctrl+C puts on the clipboard, once that holds `text`.
  [[nodiscard]] bool copies(const std::string& text) const;

  [[nodiscard]] Image picture() const;
  /// Whether the picture comes to satisfy `condition` within a minute.
  [[nodiscard]] bool shows(const std::function<bool(const Image&)>& condition) const;
  /// Whether the demo comes to use no processor time for a whole second.
  [[nodiscard]] bool comes_to_rest() const;
  /// Presses Ctrl+Q and returns the exit code.
  int quit();

 private:
  [[nodiscard]] long ticks() const;

  Scratch scratch_;
  io::ProcessOptions display_;
  std::optional<io::Process> server_;
  std::optional<io::Process> demo_;
};

/// Whether the window shows an error message.
bool has_error(const Image& image);

/// Whether `condition` comes true within a minute.
bool eventually(const std::function<bool()>& condition);

/// Of the pixels in a rectangle that satisfy `wanted`: how many, and their mean place.
struct Patch {
  int count = 0;
  double x = 0;
  double y = 0;
};
Patch find_pixels(const Image& image, int left, int top, int right, int bottom,
                  const std::function<bool(std::span<const float, 4>)>& wanted);

}  // namespace ot::test
