#pragma once

#include <imgui.h>

#include <map>

#include "viewer/session.hpp"

namespace ot::viewer {

/// The strip on the left: the files, the parameters, progress and the export buttons.
class Panel {
 public:
  enum class Click { nothing, open, save, copy, help };

  Click draw(Session& session, ImVec2 size);

 private:
  void draw_files(Session& session, Click& click);
  void draw_card(Session& session, const std::vector<Card>& cards, int index);

  std::map<std::shared_ptr<const Image>, gl::Texture> thumbnails_;
  bool shows_expert_ = false;
};

}  // namespace ot::viewer
