#pragma once

#include "viewer/session.hpp"

namespace ot::viewer {

/// Open and Export, drawn inside the window so that they need no desktop's help.
class FileDialog {
 public:
  explicit FileDialog(Session& session);

  void show(bool saving);
  void close() { open_ = false; }
  [[nodiscard]] bool is_open() const { return open_; }

  void draw();
  /// Acts on the typed name or the selection.
  void confirm();

 private:
  void enter(const std::filesystem::path& folder);
  void draw_entries(float height);
  void draw_formats();
  void save(std::filesystem::path file);

  Session& session_;
  bool open_ = false;
  bool saving_ = false;
  bool wants_focus_ = false;
  std::filesystem::path folder_;
  program::Paths folders_;
  program::Paths files_;
  program::Paths selected_;  ///< In the order clicked.
  std::string name_;
  std::string warning_;
  std::filesystem::path may_replace_;  ///< The user was asked about this file.
};

}  // namespace ot::viewer
