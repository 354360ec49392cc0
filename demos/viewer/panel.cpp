#include "viewer/panel.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "viewer/widgets.hpp"

namespace ot::viewer {
namespace {

void draw_parameters(Session& session, bool expert) {
  std::string section;
  for (const program::Parameter& parameter : session.command.parameters.all()) {
    if (parameter.label.empty() || parameter.is_expert != expert) continue;
    if (parameter.applies && !parameter.applies()) continue;
    if (parameter.section != section) ui::heading(section = parameter.section);
    if (ui::control(parameter)) session.changed(parameter.needs_compute);
  }
}

/// One card's slider. The other weights keep their proportions and take what it leaves.
void draw_weight(Session& session, const std::vector<Card>& cards, int index, ImVec2 position,
                 float width) {
  std::vector<double> weights;
  for (const Card& card : cards) {
    if (card.weight) weights.push_back(*card.weight);
  }
  const auto place = std::count_if(cards.begin(), cards.begin() + index,
                                   [](const Card& card) { return card.weight.has_value(); });
  std::vector<double>& manual = *session.demo.manual_weights();
  if (manual.size() == weights.size()) weights = manual;
  const double total = std::reduce(weights.begin(), weights.end());
  const double rest = total - weights[place];
  double share = weights[place] / total;
  const bool moved = ui::share_slider(share, position, width);
  ui::tooltip("Its weight in the blend. Drag to set it by hand.");
  if (!moved) return;
  for (double& weight : weights) {
    const double part = rest > 0 ? weight / rest : 1 / static_cast<double>(weights.size() - 1);
    weight = std::round(1000 * (1 - share) * part) / 1000;
  }
  weights[place] = share;
  manual = weights;
  session.changed(true);
}

/// Progress and Cancel, or a way on after a cancel.
void draw_activity(Session& session) {
  const std::optional<Activity> activity = session.activity();
  const float button = ui::px(70);
  const float width = ImGui::GetContentRegionAvail().x - button - ui::px(10);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float bottom = corner.y + ImGui::GetFrameHeight();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddText(corner, ui::colour::quiet,
               ui::fitted(activity ? activity->step : "Not up to date", width).c_str());
  const auto bar = [&](double fraction, ImU32 colour) {
    const auto length = static_cast<float>(width * std::clamp(fraction, 0.0, 1.0));
    list.AddRectFilled({corner.x, bottom - ui::px(4)}, {corner.x + length, bottom}, colour,
                       ui::px(2));
  };
  bar(1, ui::colour::control);
  if (activity) bar(activity->fraction, ui::colour::accent);
  ImGui::SetCursorScreenPos({corner.x + width + ui::px(10), corner.y});
  if (activity && ImGui::Button("Cancel", {button, 0})) session.cancel();
  if (!activity && ImGui::Button("Update", {button, 0})) session.recompute();
}

}  // namespace

void Panel::draw_card(Session& session, const std::vector<Card>& cards, int index) {
  const Card& card = cards[index];
  const float height = ui::px(36);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const float button = ImGui::GetFrameHeight();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const program::Paths& files = session.shown_inputs();
  const ImVec2 end{corner.x + height * 4 / 3, corner.y + height};
  if (const auto& image = card.thumbnail) {
    // The middle of the picture, cropped to the slot, over white where it is transparent.
    const float excess =
        0.75F * static_cast<float>(image->width) / static_cast<float>(image->height);
    const ImVec2 half{std::min(0.5F, 0.5F / excess), std::min(0.5F, 0.5F * excess)};
    if (image->has_alpha) list.AddRectFilled(corner, end, IM_COL32_WHITE, ui::px(4));
    list.AddImageRounded(ui::texture_id(thumbnails_.try_emplace(image, *image).first->second),
                         corner, end, {0.5F - half.x, 0.5F - half.y},
                         {0.5F + half.x, 0.5F + half.y}, IM_COL32_WHITE, ui::px(4));
  } else {
    const std::string kind =
        ui::fitted(index < std::ssize(files) ? files[index].extension() : "", end.x - corner.x);
    const ImVec2 size = ImGui::CalcTextSize(kind.c_str());
    list.AddRectFilled(corner, end, ui::colour::control, ui::px(4));
    list.AddText({std::floor((corner.x + end.x - size.x) / 2), corner.y + (height - size.y) / 2},
                 ui::colour::quiet, kind.c_str());
  }
  const float indent = height * 4 / 3 + ui::px(10);
  const float buttons = files.empty() ? 0 : index > 0 ? 2 * button : button;
  const float line = card.weight ? height / 2 : height;
  list.AddText({corner.x + indent, corner.y + (line - ImGui::GetFontSize()) / 2}, ui::colour::text,
               ui::fitted(card.name, width - indent - buttons).c_str());
  ImGui::PushID(index);
  if (card.weight)
    draw_weight(session, cards, index, {corner.x + indent, corner.y + line + ui::px(2)},
                width - indent);
  if (index < std::ssize(files)) {
    ImGui::PushStyleColor(ImGuiCol_Button, 0);
    ImGui::PushStyleColor(ImGuiCol_Text, ui::colour::quiet);
    program::Paths edited = files;
    ImGui::SetCursorScreenPos({corner.x + width - buttons, corner.y + (line - button) / 2});
    if (index > 0) {
      if (ImGui::Button("↑", {button, button})) std::swap(edited[index - 1], edited[index]);
      ui::tooltip("Move up");
      ImGui::SameLine(0, 0);
    }
    if (ImGui::Button("×", {button, button})) edited.erase(edited.begin() + index);
    ui::tooltip("Remove from the list");
    ImGui::PopStyleColor(2);
    if (edited != files) session.set_inputs(std::move(edited));
  }
  ImGui::PopID();
  ImGui::SetCursorScreenPos(corner);
  ImGui::Dummy({1, height});
}

void Panel::draw_files(Session& session, Click& click) {
  ui::heading(session.description.inputs_title);
  const std::vector<Card> cards = session.has_result() ? session.demo.cards() : std::vector<Card>{};
  std::erase_if(thumbnails_, [&](const auto& entry) {
    return std::ranges::count(cards, entry.first, &Card::thumbnail) == 0;
  });
  for (int index = 0; index < std::ssize(cards); ++index) draw_card(session, cards, index);
  if (std::vector<double>* weights = session.has_result() ? session.demo.manual_weights() : nullptr;
      weights != nullptr && !weights->empty()) {
    if (ImGui::Button(session.description.equal_weights ? "Equal weights" : "Find the best weights",
                      {ImGui::GetContentRegionAvail().x, 0})) {
      weights->clear();
      session.recompute();
    }
    ui::tooltip("Drops the weights that you set by hand.");
  }
  if (ImGui::Button(session.command.inputs.empty() ? "Open your own…" : "Add…",
                    {ImGui::GetContentRegionAvail().x, 0})) {
    click = Click::open;
  }
  ui::tooltip("Choose files (Ctrl+O), or drop files or a folder on the window.");
}

Panel::Click Panel::draw(Session& session, ImVec2 size) {
  Click click = Click::nothing;
  const bool busy = session.activity() || session.stale();
  const ImGuiStyle& style = ImGui::GetStyle();
  const std::string& place = session.computed_on();
  const float footer =
      (busy || !place.empty() ? 2.0F : 1.0F) * (ImGui::GetFrameHeight() + ui::px(8)) +
      2 * style.WindowPadding.y - ui::px(8);

  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({size.x, size.y - footer});
  ImGui::Begin("panel", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  ImGui::PushFont(ui::font(ui::Font::title));
  ImGui::TextUnformatted(session.description.title.c_str());
  ImGui::PopFont();
  ImGui::PushTextWrapPos();
  ImGui::TextDisabled("%s", session.description.tagline.c_str());
  ImGui::PopTextWrapPos();
  ImGui::BeginDisabled(session.exporting());
  if (!session.description.inputs_title.empty()) draw_files(session, click);
  draw_parameters(session, false);
  if (session.demo.can_undo()) {
    if (ImGui::Button("Undo stroke", {ImGui::GetContentRegionAvail().x, 0})) session.undo();
    ui::tooltip("Takes back the last stroke (Ctrl+Z).");
  }
  ImGui::Dummy({0, ui::px(4)});
  ImGui::PushStyleColor(ImGuiCol_Text, ui::colour::quiet);
  const bool has_expert =
      std::ranges::any_of(session.command.parameters.all(), &program::Parameter::is_expert);
  if (has_expert && ImGui::Selectable(shows_expert_ ? "Fewer options ↑" : "More options ↓")) {
    shows_expert_ = !shows_expert_;
  }
  ImGui::PopStyleColor();
  if (shows_expert_) draw_parameters(session, true);
  ImGui::EndDisabled();
  ImGui::End();

  ui::begin_region("footer", {0, size.y - footer}, {size.x, footer});
  ImGui::GetWindowDrawList()->AddLine({0, size.y - footer}, {size.x, size.y - footer},
                                      ui::colour::control);
  if (busy) {
    draw_activity(session);
  } else if (!place.empty()) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("%s", ui::fitted(place, ImGui::GetContentRegionAvail().x).c_str());
    ui::tooltip(place + ". To choose, see Device under More options.");
  }
  ImGui::SetCursorPosY(footer - style.WindowPadding.y - ImGui::GetFrameHeight());
  const float square = ImGui::GetFrameHeight();
  const float room = ImGui::GetContentRegionAvail().x - square - 2 * style.ItemSpacing.x;
  ImGui::BeginDisabled(session.exporting());
  if (ui::primary_button("Export…", {room * 0.42F, 0})) click = Click::save;
  ImGui::EndDisabled();
  ui::tooltip("Save the result as a file (Ctrl+S).");
  ImGui::SameLine();
  if (ImGui::Button(room > ui::px(190) ? "Copy command" : "Copy", {room * 0.58F, 0}))
    click = Click::copy;
  ui::tooltip(
      "Copy the command line that gives this result (Ctrl+C). Add -o FILE to run it without a "
      "window.");
  ImGui::SameLine();
  if (ImGui::Button("?", {square, 0})) click = Click::help;
  ui::tooltip("List the keys.");
  ImGui::End();
  return click;
}

}  // namespace ot::viewer
