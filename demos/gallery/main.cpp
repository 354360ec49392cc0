#include <nlohmann/json.hpp>

#include "gallery/catalogue.hpp"
#include "ot/io/image.hpp"
#include "viewer/offscreen.hpp"
#include "viewer/widgets.hpp"
#include "viewer/window.hpp"

namespace ot::demo {
namespace {

using namespace viewer;
using ui::px;

class Gallery final : public Page {
 public:
  Gallery(Catalogue& catalogue, Scale scale) : Page(scale), catalogue_(catalogue) {
    for (const Catalogue::Entry& entry : catalogue.entries())
      tiles_.emplace_back(io::image_from(asset(entry.name + ".jpg")));
  }

 private:
  void lay_out() override {
    const int count = static_cast<int>(tiles_.size());
    const int was_chosen = chosen_;
    for (const Shortcut shortcut : take_pressed()) {
      if (shortcut == Shortcut::later) chosen_ = (chosen_ + 1) % count;
      if (shortcut == Shortcut::earlier) chosen_ = (std::max(chosen_, 0) + count - 1) % count;
      if (shortcut == Shortcut::confirm && chosen_ >= 0) start(chosen_);
      if (shortcut == Shortcut::quit) close();
    }
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(32), px(28)});
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("gallery", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    draw_heading();
    const float gap = px(16);
    const float room = ImGui::GetContentRegionAvail().x + gap;
    const int columns = std::clamp(static_cast<int>(room / px(180)), 1, 6);
    for (int k = 0; k < count; ++k) {
      k % columns == 0 ? ImGui::Dummy({0, px(8)}) : ImGui::SameLine(0, gap);
      draw_card(k, std::floor(room / columns - gap));
      if (k == chosen_ && k != was_chosen) ImGui::SetScrollHereY();
    }
    ImGui::End();
    ImGui::PopStyleVar();
  }

  void draw_heading() const {
    ImGui::PushFont(ui::font(ui::Font::title));
    ImGui::TextUnformatted("libot");
    ImGui::PopFont();
    ImGui::PushTextWrapPos();
    if (const std::string failure = catalogue_.failure(); !failure.empty()) {
      ImGui::TextColored({1, 0.55F, 0.5F, 1}, "%s", failure.c_str());
    } else {
      ImGui::TextDisabled(
          "Optimal transport for graphics. Each demo opens on a sample: drop your own files on "
          "it.");
    }
    ImGui::PopTextWrapPos();
  }

  void draw_card(int index, float width) {
    const Catalogue::Entry& entry = catalogue_.entries()[index];
    const glm::vec2 corner = ui::vector(ImGui::GetCursorScreenPos());
    const glm::vec2 size(width, width + px(92));
    const auto at = [&](float x, float y) { return ui::point(corner + glm::vec2(x, y)); };
    if (ImGui::InvisibleButton(entry.name.c_str(), ui::point(size))) start(index);
    const bool lit = ImGui::IsItemHovered() || index == chosen_;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(at(0, 0), at(size.x, size.y),
                       lit ? ui::colour::hovered : ui::colour::control, px(8));
    list.AddImageRounded(ui::texture_id(tiles_[index]), at(0, 0), at(width, width), {0, 0}, {1, 1},
                         IM_COL32_WHITE, px(8), ImDrawFlags_RoundCornersTop);
    list.AddRect(at(0, 0), at(size.x, size.y), lit ? ui::colour::accent : ui::colour::control,
                 px(8));
    const float height = ImGui::GetFontSize();
    list.AddText(ui::font(ui::Font::strong), height, at(px(12), width + px(10)), ui::colour::text,
                 entry.title.c_str());
    list.AddText(ui::font(ui::Font::body), height, at(px(12), width + px(32)),
                 entry.running ? ui::colour::accent : ui::colour::quiet,
                 entry.running ? "Open in its own window" : entry.summary.c_str(), nullptr,
                 width - px(24));
  }

  void start(int index) { catalogue_.start(catalogue_.entries()[index], Window::wake); }

  Catalogue& catalogue_;
  std::deque<gl::Texture> tiles_;
  int chosen_ = -1;  ///< By the keys.
};

int run_gallery(std::span<const std::string> arguments) {
  program::Command command(
      {.name = "ot-gallery",
       .summary = "Shows a picture of each demo, and starts the one you choose.",
       .example = "ot-gallery --scale 2"});
  Display display{.window = {1280, 720}};
  display.declare(command.general);
  if (!command.parse(arguments)) return 0;
  if (!command.inputs.empty() || !command.output.empty())
    throw InputError("the gallery takes and writes no files; give them to a demo");
  Catalogue catalogue;
  if (!display.screenshot.empty()) {
    display.check_screenshot({});
    const OffscreenContext context;
    display.write_screenshot(Gallery(catalogue, display.offscreen_scale()));
  } else if (!command.json) {
    Window window("Gallery", display);
    Gallery gallery(catalogue, window.scale());
    window.run(gallery);
  }
  program::Json names = program::Json::array();
  for (const Catalogue::Entry& entry : catalogue.entries()) names.push_back(entry.name);
  return command.finish(Status::converged, 0, {{"demos", names}}, false);
}

}  // namespace
}  // namespace ot::demo

int main(int argc, char** argv) {
  return ot::program::guarded_main("ot-gallery", argc, argv, ot::demo::run_gallery);
}
