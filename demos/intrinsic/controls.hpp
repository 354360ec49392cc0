#pragma once

#include "clips/wipe.hpp"
#include "intrinsic/preview.hpp"

namespace ot::demo {

/// What the user can give and set.
struct IntrinsicControls {
  static viewer::Description describe();
  void declare(program::Parameters& table);

  Splitting job;
  double soften = 0;
  Brush brush = Brush::reflectance;
  double brush_size = 2;
  glm::dvec3 paint{350, 0.7, 0.85};
  FileSettings files;
  Playhead playhead;
};

}  // namespace ot::demo
