#include "gui/screen.hpp"

#include <fmt/format.h>

#include <sstream>
#include <thread>

#include "ot/io/output.hpp"
#include "program/command.hpp"

namespace ot::test {

bool eventually(const std::function<bool()>& condition) {
  for (const program::Stopwatch clock; clock.seconds() < 60;) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return false;
}

Patch find_pixels(const Image& image, int left, int top, int right, int bottom,
                  const std::function<bool(std::span<const float, 4>)>& wanted) {
  Patch patch;
  for (int y = top; y < bottom; ++y) {
    for (int x = left; x < right; ++x) {
      if (!wanted(image.at(x, y))) continue;
      ++patch.count;
      patch.x += (x - patch.x) / patch.count;
      patch.y += (y - patch.y) / patch.count;
    }
  }
  return patch;
}

bool has_error(const Image& image) {
  return find_pixels(image, 300, 10, 1280, 60, [](auto pixel) {
           return pixel[0] > 2 * pixel[2];
         }).count > 1000;
}

Screen::Screen(const Arguments& demo) {
  const io::OutputFile number(scratch_ / "display");
  server_.emplace(
      Arguments{"Xvfb", "-displayfd", "3", "-nolisten", "tcp", "-noreset", "-fbdir",
                scratch_.path(), "-screen", "0", fmt::format("{}x{}x24", width, height)},
      io::ProcessOptions{.descriptor = number.descriptor()});
  REQUIRE(eventually([&] { return read_bytes(number.temporary()).ends_with('\n'); }));
  display_.environment = {fmt::format("DISPLAY=:{}", std::stoi(read_bytes(number.temporary()))),
                          "WAYLAND_DISPLAY"};
  demo_.emplace(built(demo), display_);
  REQUIRE(shows([](const Image& image) { return image.at(5, 400)[2] > 0.1; }));
  // With no window manager, the keyboard goes to the window under the cursor.
  xdotool({"mousemove", "700", "5"});
}

Screen::~Screen() {
  demo_.reset();
  server_->kill(SIGTERM);
  while (!server_->finished()) std::this_thread::yield();
}

void Screen::xdotool(Arguments arguments) const {
  arguments.insert(arguments.begin(), "xdotool");
  REQUIRE(io::run(arguments, display_).status == 0);
}

io::ProcessResult Screen::run(const Arguments& program) const {
  return io::run(built(program), display_);
}

void Screen::drag(int from_x, int from_y, int to_x, int to_y) const {
  using std::to_string;
  xdotool({"mousemove", to_string(from_x), to_string(from_y), "sleep", "0.4", "mousedown", "1",
           "sleep", "0.4", "mousemove", to_string(to_x), to_string(to_y), "sleep", "0.4", "mouseup",
           "1"});
}

void Screen::enter_path(const std::string& shortcut, const std::filesystem::path& path) const {
  const auto dimmed = [](const Image& image) { return image.at(5, 400)[2] < 0.1; };
  xdotool({"key", shortcut});
  REQUIRE(shows(dimmed));
  xdotool({"sleep", "0.5", "type", path});
  xdotool({"key", "Return"});
  REQUIRE(shows(std::not_fn(dimmed)));
}

bool Screen::copies(const std::string& text) const {
  return eventually([&] {
    xdotool({"key", "ctrl+c"});
    return io::run({"xclip", "-o", "-selection", "clipboard"}, display_).out.find(text) !=
           std::string::npos;
  });
}

Image Screen::picture() const {
  // The server keeps its screen in a file that ends with the pixels, as B, G, R and padding.
  const std::string dump = read_bytes(scratch_ / "Xvfb_screen0");
  Image image(width, height);
  const char* pixels = dump.data() + dump.size() - image.pixels.size();
  for (std::size_t i = 0; i < image.pixels.size(); i += 4) {
    for (int c = 0; c < 3; ++c) {
      image.pixels[i + c] = static_cast<float>(static_cast<unsigned char>(pixels[i + 2 - c])) / 255;
    }
  }
  return image;
}

bool Screen::shows(const std::function<bool(const Image&)>& condition) const {
  return eventually([&] { return condition(picture()); });
}

long Screen::ticks() const {
  const int process =
      std::stoi(io::run({"xdotool", "search", "--name", "libot", "getwindowpid"}, display_).out);
  std::istringstream fields(read_bytes(fmt::format("/proc/{}/stat", process)));
  std::string skipped;
  for (int field = 1; field < 14; ++field) fields >> skipped;
  long user = 0;
  long system = 0;
  fields >> user >> system;
  return user + system;
}

bool Screen::comes_to_rest() const {
  return eventually([&] {
    const long before = ticks();
    std::this_thread::sleep_for(std::chrono::seconds(1));
    return ticks() == before;
  });
}

int Screen::quit() {
  xdotool({"key", "ctrl+q"});
  REQUIRE(eventually([&] { return demo_->finished(); }));
  return demo_->wait().status;
}

}  // namespace ot::test
