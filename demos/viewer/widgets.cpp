#include "viewer/widgets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ot::viewer::ui {
namespace {

using program::Parameter;

constexpr double tooltip_delay = 0.45;

struct Hover {
  ImVec2 cursor;
  double since = 0;
  int waiting_frame = -1;
} hover;

/// The share slider that was last active.
ImGuiID typed_share = 0;

/// Two or three digits are all that a dragged value means, and they keep command lines short.
double tidy(double value, bool whole) {
  if (value == 0) return 0;
  const double digits = std::floor(std::log10(std::abs(value)));
  if (digits >= 2) return std::round(value / std::pow(10, digits - 1)) * std::pow(10, digits - 1);
  return whole ? std::round(value) : std::round(value * 100) / 100;
}

bool slider(const Parameter& parameter, const Parameter::Number& number) {
  double value = number.get();
  // A default below the range stands for a value that the demo chooses.
  const bool automatic = value < number.min;
  value = std::max(value, number.min);
  const double along = parameter.is_logarithmic
                           ? std::log(value / number.min) / std::log(number.max / number.min)
                           : (value - number.min) / (number.max - number.min);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 end{corner.x + ImGui::CalcItemWidth(), corner.y + ImGui::GetFrameHeight()};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, end, ImGui::GetColorU32(colour::control), px(5));
  list.PushClipRect(corner, {std::lerp(corner.x, end.x, static_cast<float>(along)), end.y}, true);
  list.AddRectFilled(corner, end, ImGui::GetColorU32(colour::filled), px(5));
  list.PopClipRect();

  ImGui::PushStyleColor(ImGuiCol_FrameBg, 0);
  ImGui::PushStyleColor(ImGuiCol_FrameBgHovered, IM_COL32(255, 255, 255, 14));
  ImGui::PushStyleColor(ImGuiCol_FrameBgActive, IM_COL32(255, 255, 255, 14));
  const std::string format =
      automatic ? "Automatic"
      : value == number.min && !parameter.lowest_name.empty()
          ? parameter.lowest_name
          : fmt::format("%.{}f{}{}", number.whole ? 0 : 2, parameter.unit_name.empty() ? "" : " ",
                        parameter.unit_name);
  const bool moved = ImGui::SliderScalar(
      "##value", ImGuiDataType_Double, &value, &number.min, &number.max, format.c_str(),
      ImGuiSliderFlags_AlwaysClamp | (parameter.is_logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
  ImGui::PopStyleColor(3);
  if (!moved) return false;
  if (ImGui::IsMouseDown(ImGuiMouseButton_Left)) value = tidy(value, number.whole);
  value = std::clamp(number.whole ? std::round(value) : value, number.min, number.max);
  if (value == number.get()) return false;
  number.set(value);
  return true;
}

/// Side by side if they fit, and otherwise in a menu.
bool choices(const Parameter::Choice& choice) {
  const int count = static_cast<int>(choice.labels.size());
  const int before = choice.get();
  const float gap = px(2);
  const float width = (ImGui::CalcItemWidth() + gap) / static_cast<float>(count) - gap;
  const bool fit = std::ranges::all_of(choice.labels, [&](const std::string& label) {
    return ImGui::CalcTextSize(label.c_str()).x + px(6) <= width;
  });
  if (fit) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (int k = 0; k < count; ++k) {
      if (k > 0) ImGui::SameLine(0, gap);
      const char* label = choice.labels[k].c_str();
      if (k == before ? primary_button(label, {width, 0}) : ImGui::Button(label, {width, 0}))
        choice.set(k);
    }
    ImGui::PopStyleVar();
  } else if (ImGui::BeginCombo("##value", choice.labels[before].c_str())) {
    for (int k = 0; k < count; ++k) {
      if (ImGui::Selectable(choice.labels[k].c_str(), k == before)) choice.set(k);
    }
    ImGui::EndCombo();
  }
  return choice.get() != before;
}

/// Three to a line. The last one that is on stays on.
bool chips(const Parameter::Several& several) {
  const float gap = px(3);
  const ImVec2 size((ImGui::GetContentRegionAvail().x + gap) / 3 - gap, 0);
  const unsigned before = *several.bits;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, px(3)});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {gap, gap});
  for (std::size_t k = 0; k < several.labels.size(); ++k) {
    if (k % 3 > 0) ImGui::SameLine();
    const char* label = several.labels[k].c_str();
    const unsigned bit = 1U << k;
    if (((before & bit) != 0 ? primary_button(label, size) : ImGui::Button(label, size)) &&
        before != bit)
      *several.bits ^= bit;
  }
  ImGui::PopStyleVar(2);
  return *several.bits != before;
}

}  // namespace

ImTextureID texture_id(const gl::Texture& texture) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer in some releases, an integer in others.
  return (ImTextureID) static_cast<std::uintptr_t>(texture.id());
}

void tooltip(const std::string& text) {
  if (!ImGui::IsItemHovered() || ImGui::IsAnyMouseDown()) return;
  const ImVec2 cursor = ImGui::GetMousePos();
  if (cursor.x != hover.cursor.x || cursor.y != hover.cursor.y) hover = {cursor, ImGui::GetTime()};
  const double rested = ImGui::GetTime() - hover.since;
  // A tooltip is measured in its first frame and seen in its second.
  if (rested < tooltip_delay + 0.3) hover.waiting_frame = ImGui::GetFrameCount();
  if (rested < tooltip_delay) return;
  ImGui::PushStyleColor(ImGuiCol_PopupBg, colour::hovered);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(10), px(8)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(6));
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(px(300));
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor();
}

bool tooltip_pending() {
  return hover.waiting_frame == ImGui::GetFrameCount();
}

void heading(const std::string& text) {
  ImGui::Dummy({0, px(4)});
  ImGui::PushFont(font(Font::strong));
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopFont();
}

std::string fitted(std::string text, float width) {
  if (ImGui::CalcTextSize(text.c_str()).x <= width) return text;
  while (!text.empty() && ImGui::CalcTextSize((text + "…").c_str()).x > width) {
    while (text.size() > 1 && (text.back() & 0xC0) == 0x80) text.pop_back();
    text.pop_back();
  }
  return text + "…";
}

bool primary_button(const char* label, ImVec2 size) {
  ImGui::PushStyleColor(ImGuiCol_Button, colour::filled);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, IM_COL32(74, 100, 146, 255));
  const bool clicked = ImGui::Button(label, size);
  ImGui::PopStyleColor(2);
  return clicked;
}

bool share_slider(double& share, ImVec2 position, float width) {
  const float length = std::max(width - px(42), 1.0F);
  const float middle = position.y + ImGui::GetFontSize() / 2;
  ImGui::SetCursorScreenPos({position.x - px(5), position.y});
  // An ordinary slider, unseen until Ctrl+click turns it into a text field.
  const bool typing = ImGui::GetIO().WantTextInput && typed_share == ImGui::GetID("##share");
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(4), 0});
  ImGui::PushStyleVar(ImGuiStyleVar_GrabMinSize, px(6));
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, typing ? 1 : 1e-3F);
  ImGui::SetNextItemWidth(length + px(10));
  auto percent = static_cast<float>(100 * share);
  const bool moved =
      ImGui::SliderFloat("##share", &percent, 0, 100, "%.0f", ImGuiSliderFlags_AlwaysClamp);
  ImGui::PopStyleVar(3);
  if (ImGui::IsItemActive()) typed_share = ImGui::GetID("##share");
  if (typing && !ImGui::IsItemActive()) typed_share = 0;
  if (moved) share = std::round(percent) / 100.0;
  if (typing) return moved;
  const float knob = position.x + length * static_cast<float>(share);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({position.x, middle - px(2)}, {position.x + length, middle + px(2)},
                     colour::hovered, px(2));
  list.AddRectFilled({position.x, middle - px(2)}, {knob, middle + px(2)}, colour::accent, px(2));
  list.AddCircleFilled({knob, middle}, px(5), colour::text, 24);
  const std::string text = fmt::format("{:.0f}%", 100 * share);
  list.AddText({position.x + width - ImGui::CalcTextSize(text.c_str()).x, position.y},
               colour::quiet, text.c_str());
  return moved;
}

bool control(const Parameter& parameter) {
  if (const auto* several = std::get_if<Parameter::Several>(&parameter.kind)) {
    ImGui::BeginGroup();
    const bool changed = chips(*several);
    ImGui::EndGroup();
    tooltip(parameter.help);
    return changed;
  }
  ImGui::PushID(parameter.flag.c_str());
  ImGui::BeginGroup();
  const float label_width = ImGui::GetContentRegionAvail().x * 0.37F;
  ImGui::AlignTextToFramePadding();
  ImGui::TextDisabled("%s", fitted(parameter.label, label_width - px(4)).c_str());
  ImGui::SameLine(label_width);
  ImGui::PushItemWidth(ImGui::GetContentRegionAvail().x);
  bool changed = false;
  if (const auto* number = std::get_if<Parameter::Number>(&parameter.kind)) {
    changed = slider(parameter, *number);
  } else if (const auto* choice = std::get_if<Parameter::Choice>(&parameter.kind)) {
    changed = choices(*choice);
  } else if (const auto* toggle = std::get_if<Parameter::Toggle>(&parameter.kind)) {
    changed = ImGui::Checkbox("##value", toggle->value);
  }
  ImGui::PopItemWidth();
  ImGui::EndGroup();
  tooltip(parameter.help);
  ImGui::PopID();
  return changed;
}

void begin_region(const char* name, ImVec2 position, ImVec2 size, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(position);
  ImGui::SetNextWindowSize(size);
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoFocusOnAppearing);
}

bool begin_dialog(const char* title, bool open, ImVec2 size) {
  if (open && !ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
  if (!ImGui::IsPopupOpen(title)) return false;
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({display.x / 2, display.y / 2}, ImGuiCond_Always, {0.5, 0.5});
  ImGui::SetNextWindowSize(
      {std::min(px(size.x), display.x - px(16)), std::min(px(size.y), display.y - px(16))});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(8));
  const bool shown = ImGui::BeginPopupModal(
      title, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();
  if (!shown) return false;
  if (!open) ImGui::CloseCurrentPopup();
  ImGui::PushFont(font(Font::title));
  ImGui::TextUnformatted(title);
  ImGui::PopFont();
  ImGui::Spacing();
  return true;
}

}  // namespace ot::viewer::ui
