#pragma once

#include "viewer/session.hpp"

namespace ot::viewer {

/// The play button and the time slider, and over them, a clip's plot.
void draw_time_bar(Session& session, const Timeline& timeline, glm::vec2 corner, glm::vec2 size);

}  // namespace ot::viewer
