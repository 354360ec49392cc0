#pragma once

#include <imgui.h>

#include <deque>
#include <limits>

#include "viewer/camera.hpp"
#include "viewer/session.hpp"

namespace ot::viewer {

/// The large area: the labelled views, the timeline under them and messages over them.
class Canvas {
 public:
  void draw(Session& session, ImVec2 position, ImVec2 size);
  void fit() { flat_ = solid_ = {}; }
  /// Starts or stops the turning of 3-D views. They make one turn unasked, until they are touched.
  void toggle_spin() { turns_left_ = turns_left_ > 0 ? 0 : std::numeric_limits<float>::infinity(); }
  [[nodiscard]] bool spinning() const { return spinning_; }

 private:
  /// A view as last drawn. It is drawn again only if the session, the time or the camera has
  /// changed.
  struct Picture {
    std::optional<gl::Target> target;
    std::uint64_t revision = 0;
    Camera camera;
    double time = 0;
    int edition = 0;
    bool draft = false;
  };

  void draw_view(Session& session, const View& view, int index, glm::vec2 corner, glm::vec2 size);

  void draw_band(Session& session, const std::vector<View>& views, int band, glm::vec2 origin,
                 glm::vec2 room);
  /// Follows the mouse if it holds the view's handle, and returns where to draw that.
  glm::vec2 move_handle(Session& session, const View& view, int index, const Frame& frame,
                        glm::vec2 corner);
  void spin(bool allowed);

  float turns_left_ = 1;
  bool spinning_ = false;
  double full_seconds_ = 0;  ///< Of the views that were last drawn for a time, not as drafts.
  double drawn_seconds_ = 0;
  bool wiping_ = false;
  int held_handle_ = -1;  ///< The view whose handle is being dragged.
  Camera flat_;
  Camera solid_;
  std::deque<Picture> pictures_;
};

}  // namespace ot::viewer
