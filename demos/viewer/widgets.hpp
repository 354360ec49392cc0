#pragma once

// The look that all demos share, and the controls that have it.

#include <imgui.h>

#include <string>

#include "program/parameters.hpp"
#include "viewer/gl.hpp"

namespace ot::viewer::ui {

namespace colour {
constexpr ImU32 canvas = IM_COL32(21, 22, 25, 255);
constexpr ImU32 panel = IM_COL32(31, 33, 37, 255);
constexpr ImU32 control = IM_COL32(46, 49, 55, 255);
constexpr ImU32 hovered = IM_COL32(58, 62, 70, 255);
constexpr ImU32 filled = IM_COL32(62, 84, 122, 255);
constexpr ImU32 accent = IM_COL32(104, 158, 255, 255);
constexpr ImU32 text = IM_COL32(228, 230, 235, 255);
constexpr ImU32 quiet = IM_COL32(146, 151, 162, 255);
constexpr ImU32 error = IM_COL32(112, 44, 44, 255);
}  // namespace colour

enum class Font { body, strong, title };

void apply_theme(float scale, float pixel_ratio);
ImFont* font(Font which);

/// A length that follows the display's scale.
float px(float length);

inline ImVec2 point(glm::vec2 v) {
  return {v.x, v.y};
}
inline glm::vec2 vector(ImVec2 v) {
  return {v.x, v.y};
}

ImTextureID texture_id(const gl::Texture& texture);

/// Explains the last item once the cursor has rested on it.
void tooltip(const std::string& text);
bool tooltip_pending();

void heading(const std::string& text);
/// Shortened with an ellipsis if it is wider than `width`.
std::string fitted(std::string text, float width);
bool primary_button(const char* label, ImVec2 size);

/// A thin slider from 0 to 1, as a percentage. True if the user moved it.
bool share_slider(double& share, ImVec2 position, float width);

/// A labelled control for the parameter. True if the user changed it.
bool control(const program::Parameter& parameter);

/// A fixed, bare region of the window. Close it with ImGui::End.
void begin_region(const char* name, ImVec2 position, ImVec2 size, ImGuiWindowFlags flags = 0);
/// A centred modal dialog, shown while `open`; a height of 0 fits the contents. If it returns true,
/// close it with ImGui::EndPopup.
bool begin_dialog(const char* title, bool open, ImVec2 size);

}  // namespace ot::viewer::ui
