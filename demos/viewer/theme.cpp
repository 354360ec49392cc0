#include <array>
#include <cmath>

#include "viewer/resources.hpp"
#include "viewer/widgets.hpp"

namespace ot::viewer::ui {
namespace {

float unit = 1;

void add_font(std::string_view name, float pixels) {
  // Latin, Greek, Cyrillic, punctuation and arrows.
  static constexpr std::array<ImWchar, 9> ranges{0x20,   0x17F,  0x370,  0x45F, 0x2010,
                                                 0x2026, 0x2190, 0x2193, 0};
  const std::string_view bytes = resource(name);
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.OversampleH = 2;
  config.RasterizerMultiply = 1.15F;
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(bytes.data()),
                                             static_cast<int>(bytes.size()), std::round(pixels),
                                             &config, ranges.data());
}

}  // namespace

float px(float length) {
  return std::round(length * unit);
}

ImFont* font(Font which) {
  return ImGui::GetIO().Fonts->Fonts[static_cast<int>(which)];
}

void apply_theme(float scale, float pixel_ratio) {
  unit = scale / pixel_ratio;
  add_font("Inter-Regular.otf", 16 * scale);
  add_font("Inter-SemiBold.otf", 16 * scale);
  add_font("Inter-SemiBold.otf", 23 * scale);
  ImGui::GetIO().FontGlobalScale = 1 / pixel_ratio;

  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {16, 14};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {8, 6};
  style.ScrollbarSize = 10;
  style.WindowBorderSize = style.ChildBorderSize = style.PopupBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.ChildRounding = 5;
  style.PopupRounding = 6;
  style.ScaleAllSizes(unit);
  const auto paint = [&](ImU32 value, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(value);
  };
  paint(colour::text, {ImGuiCol_Text});
  paint(colour::quiet, {ImGuiCol_TextDisabled});
  paint(colour::panel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
  paint(colour::control, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator});
  paint(colour::hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                          ImGuiCol_ScrollbarGrab});
  paint(colour::filled,
        {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg});
  paint(colour::accent, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram});
  paint(IM_COL32(104, 158, 255, 70), {ImGuiCol_HeaderHovered});
  paint(0, {ImGuiCol_ScrollbarBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
  paint(IM_COL32(0, 0, 0, 115), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace ot::viewer::ui
