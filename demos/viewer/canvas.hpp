#pragma once

#include <imgui.h>

#include <deque>

#include "viewer/camera.hpp"
#include "viewer/session.hpp"

namespace ot::viewer {

/// The large area: the labelled views, the timeline under them and messages over them.
class Canvas {
 public:
  void draw(Session& session, ImVec2 position, ImVec2 size);
  void fit() { flat_ = solid_ = {}; }

 private:
  /// A view as last drawn. It is drawn again only if the session or the camera has changed.
  struct Picture {
    std::optional<gl::Target> target;
    std::uint64_t revision = 0;
    Camera camera;
  };

  void draw_view(Session& session, const View& view, int index, glm::vec2 corner, glm::vec2 size);

  Camera flat_;
  Camera solid_;
  std::deque<Picture> pictures_;
};

}  // namespace ot::viewer
