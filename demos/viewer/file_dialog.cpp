#include "viewer/file_dialog.hpp"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "ot/io/output.hpp"
#include "viewer/folders.hpp"
#include "viewer/widgets.hpp"

namespace ot::viewer {

namespace fs = std::filesystem;

FileDialog::FileDialog(Session& session) : session_(session) {
  std::error_code error;
  folder_ = fs::current_path(error);
}

void FileDialog::show(bool saving) {
  open_ = true;
  saving_ = saving;
  enter(folder_);
  const std::string& program = session_.command.usage.name;
  if (saving)
    name_ = program.substr(program.find('-') + 1) + session_.description.formats[0].extension;
}

void FileDialog::enter(const fs::path& folder) {
  std::error_code error;
  folder_ = fs::weakly_canonical(folder, error);
  folders_.clear();
  if (folder_.has_relative_path()) folders_.push_back(folder_ / "..");
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
    if (entry.is_directory(error) && !entry.path().filename().string().starts_with('.')) {
      folders_.push_back(entry.path());
    }
  }
  std::ranges::sort(folders_);
  std::vector<std::string> extensions = session_.description.input_extensions;
  if (saving_) {
    extensions.clear();
    for (const Format& format : session_.description.formats)
      extensions.push_back(format.extension);
  }
  files_ = program::files_in(folder_, extensions);
  selected_.clear();
  if (!saving_) name_.clear();
  warning_.clear();
  may_replace_.clear();
  wants_focus_ = true;
}

void FileDialog::confirm() {
  if (name_.empty()) {
    if (!saving_ && selected_.empty() && session_.description.takes_clips) selected_ = {folder_};
    if (saving_ || selected_.empty()) return;
    session_.open(selected_);
    return close();
  }
  const char* home = std::getenv("HOME");
  const fs::path file = name_.starts_with("~/") && home != nullptr ? home + name_.substr(1)
                                                                   : (folder_ / name_).string();
  std::error_code error;
  if (fs::is_directory(file, error)) {
    name_.clear();
    enter(file);
  } else if (saving_) {
    save(file);
  } else {
    session_.open({file});
    close();
  }
}

void FileDialog::save(fs::path file) {
  std::error_code error;
  const bool batch = session_.description.first_input_is_batch &&
                     !session_.command.inputs.empty() &&
                     fs::is_directory(session_.command.inputs[0], error);
  if (!batch && !file.has_extension()) file += session_.description.formats[0].extension;
  wants_focus_ = true;
  try {
    output_format(file, session_.demo, session_.command.inputs);
  } catch (const InputError& refusal) {
    warning_ = refusal.what();
    return;
  }
  if (file != may_replace_ && fs::exists(file, error)) {
    may_replace_ = file;
    warning_ = fmt::format("{} exists. Export again to replace it.", file.filename().string());
    return;
  }
  session_.save(file);
  close();
}

void FileDialog::draw_entries(float height) {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, ui::colour::canvas);
  ImGui::BeginChild("entries", {0, height}, true);
  ImGui::PopStyleColor();
  // A name is drawn apart from its row, since Dear ImGui would give "##" in a label a meaning.
  const auto row = [&](const fs::path& path, const char* suffix, ImU32 colour) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::PushID(&path);
    const bool clicked = ImGui::Selectable(
        "", std::ranges::count(selected_, path) > 0,
        ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_DontClosePopups);
    ImGui::PopID();
    ImGui::GetWindowDrawList()->AddText(corner, colour,
                                        (path.filename().string() + suffix).c_str());
    return clicked;
  };
  fs::path next_folder;
  for (const fs::path& folder : folders_) {
    if (row(folder, "/", ui::colour::accent) && !ImGui::IsMouseDoubleClicked(0))
      next_folder = folder;
  }
  bool chosen = false;
  for (const fs::path& file : files_) {
    if (!row(file, "", ui::colour::text)) continue;
    name_ = saving_ ? file.filename() : "";
    if (saving_) continue;
    chosen = ImGui::IsMouseDoubleClicked(0);
    if (std::erase(selected_, file) == 0 || chosen) selected_.push_back(file);
  }
  if (!next_folder.empty()) ImGui::SetScrollY(0);
  ImGui::EndChild();
  if (chosen) confirm();
  if (!next_folder.empty()) enter(next_folder);
}

void FileDialog::draw_formats() {
  for (const Format& format : session_.description.formats) {
    if (format.description.empty()) continue;
    const char* label = format.extension.empty() ? "Folder" : format.extension.c_str();
    const ImVec2 size{ui::px(58), 0};
    if (io::extension(name_) == format.extension ? ui::primary_button(label, size)
                                                 : ImGui::Button(label, size)) {
      name_ = fs::path(name_.empty() ? "untitled" : name_).replace_extension(format.extension);
    }
    ui::tooltip(format.description);
    ImGui::SameLine(0, ui::px(3));
  }
  ImGui::NewLine();
}

void FileDialog::draw() {
  if (!ui::begin_dialog(saving_ ? "Export" : "Open", open_, {620, 520})) return;
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::TextDisabled("%s", ui::fitted(folder_, width).c_str());
  draw_entries(-(saving_ ? 3.0F : 2.0F) * ImGui::GetFrameHeightWithSpacing() -
               ImGui::GetTextLineHeightWithSpacing());
  if (saving_) draw_formats();
  if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(width);
  ImGui::InputTextWithHint(
      "##name",
      saving_ ? "File name"
      : session_.description.takes_clips
          ? "Click videos, type a path, or open this folder's pictures as a clip"
          : "Click files to select them, or type a path",
      &name_, ImGuiInputTextFlags_AutoSelectAll);
  ImGui::TextColored({1, 0.62F, 0.55F, 1}, "%s", ui::fitted(warning_, width).c_str());
  if (!warning_.empty()) ui::tooltip(warning_);
  const float button = ui::px(100);
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + width - 2 * button -
                       ImGui::GetStyle().ItemSpacing.x);
  if (ImGui::Button("Cancel", {button, 0})) close();
  ImGui::SameLine();
  if (ui::primary_button(saving_ ? "Export" : "Open", {button, 0})) confirm();
  ImGui::EndPopup();
}

}  // namespace ot::viewer
