#include "viewer/interface.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "viewer/widgets.hpp"

namespace ot::viewer {
namespace {

void draw_keys(bool& open) {
  constexpr std::array<std::pair<const char*, const char*>, 13> keys{{
      {"Drag", "Pan a picture, or orbit a 3-D view"},
      {"Right-drag", "Pan"},
      {"Wheel", "Zoom at the cursor"},
      {"F", "Fit the views"},
      {"Space", "Play or pause, or turn a 3-D view"},
      {"Left, Right", "Step through time"},
      {"Ctrl+click", "Type a slider's value"},
      {"Ctrl+O", "Open files; dropping them works too"},
      {"Ctrl+S", "Export"},
      {"Ctrl+C", "Copy as command line"},
      {"Ctrl+Z", "Undo a stroke"},
      {"Esc", "Cancel"},
      {"Ctrl+Q", "Quit"},
  }};
  if (!ui::begin_dialog("Keys", open, {400, 0})) return;
  for (const auto& [key, meaning] : keys) {
    ImGui::TextUnformatted(key);
    ImGui::SameLine(ui::px(125));
    ImGui::TextDisabled("%s", meaning);
  }
  ImGui::Spacing();
  if (ImGui::Button("Close", {-1, 0})) open = false;
  ImGui::EndPopup();
}

}  // namespace

bool Interface::advance() {
  const std::uint64_t revision = session_.revision();
  const bool was_exporting = session_.exporting();
  const bool ended = session_.update().has_value() || (was_exporting && !session_.exporting());
  Page::advance();
  return ended || session_.moving() || session_.revision() != revision;
}

void Interface::ask_before_quitting() {
  const std::string loss = !quitting_             ? ""
                           : session_.exporting() ? "The window will close when the export is done."
                                                  : session_.demo.unsaved_work();
  if (quitting_ && loss.empty()) {
    // After a failed export, the window stays to show why.
    if (!std::exchange(awaited_export_, false) || !session_.message.is_error) return close();
    quitting_ = false;
  }
  awaited_export_ = quitting_ && session_.exporting();
  if (!ui::begin_dialog("Quit?", quitting_, {400, 0})) return;
  ImGui::TextWrapped("%s", loss.c_str());
  ImGui::Spacing();
  if (ui::primary_button("Keep working", {ImGui::GetContentRegionAvail().x / 2, 0}))
    quitting_ = false;
  ImGui::SameLine();
  if (ImGui::Button("Quit anyway", {-1, 0})) close();
  ImGui::EndPopup();
}

void Interface::act(Shortcut shortcut) {
  if (shortcut == Shortcut::quit) {
    dialog_.close();
    shows_keys_ = false;
    if (std::exchange(quitting_, true)) close();
  }
  if (quitting_) {
    quitting_ = shortcut != Shortcut::escape;
    return;
  }
  if (dialog_.is_open()) {
    if (shortcut == Shortcut::escape) dialog_.close();
    if (shortcut == Shortcut::confirm) dialog_.confirm();
    return;
  }
  if (ImGui::GetIO().WantTextInput) return;
  const std::optional<Timeline> timeline = session_.timeline();
  switch (shortcut) {
    case Shortcut::play:
      return timeline ? session_.toggle_playback() : canvas_.toggle_spin();
    case Shortcut::fit:
      return canvas_.fit();
    case Shortcut::help:
      shows_keys_ = !shows_keys_;
      return;
    case Shortcut::open:
    case Shortcut::save:
      shows_keys_ = false;
      if (!session_.exporting()) dialog_.show(shortcut == Shortcut::save);
      return;
    case Shortcut::copy:
      ImGui::SetClipboardText(session_.command_line().c_str());
      session_.message = {"Copied: " + session_.command_line()};
      return;
    case Shortcut::undo:
      return session_.undo();
    case Shortcut::earlier:
    case Shortcut::later: {
      if (!timeline) return;
      const double parts = timeline->film ? 1 : 20;
      return session_.set_time(
          (std::round(*timeline->time * parts) + (shortcut == Shortcut::later ? 1 : -1)) / parts);
    }
    case Shortcut::escape:
      if (std::exchange(shows_keys_, false)) return;
      session_.message = {};
      return session_.cancel();
    case Shortcut::confirm:
    case Shortcut::quit:
      return;
  }
}

void Interface::lay_out() {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const float panel_width = std::floor(std::min(ui::px(288), size.x * 0.45F));
  switch (panel_.draw(session_, {panel_width, size.y})) {
    case Panel::Click::open:
      press(Shortcut::open);
      break;
    case Panel::Click::save:
      press(Shortcut::save);
      break;
    case Panel::Click::copy:
      press(Shortcut::copy);
      break;
    case Panel::Click::help:
      press(Shortcut::help);
      break;
    case Panel::Click::nothing:
      break;
  }
  dialog_.draw();
  // After the dialog, so that Enter sees the characters typed in the same frame.
  for (const Shortcut shortcut : take_pressed()) act(shortcut);
  canvas_.draw(session_, {panel_width, 0}, {size.x - panel_width, size.y});
  draw_keys(shows_keys_);
  ask_before_quitting();
}

}  // namespace ot::viewer
