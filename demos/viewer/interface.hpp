#pragma once

#include "viewer/canvas.hpp"
#include "viewer/file_dialog.hpp"
#include "viewer/page.hpp"
#include "viewer/panel.hpp"

namespace ot::viewer {

/// Everything in a demo's window.
class Interface : public Page {
 public:
  Interface(Session& session, Scale scale) : Page(scale), session_(session), dialog_(session) {}

  void drop(const program::Paths& files) override { session_.open(files); }
  bool advance() override;
  [[nodiscard]] bool animating() const override {
    return session_.animating() || canvas_.spinning();
  }

 private:
  void lay_out() override;
  void act(Shortcut shortcut);
  /// Closes at once, unless that would lose work.
  void ask_before_quitting();

  Session& session_;
  Panel panel_;
  Canvas canvas_;
  FileDialog dialog_;
  bool shows_keys_ = false;
  bool quitting_ = false;
  bool awaited_export_ = false;
};

}  // namespace ot::viewer
