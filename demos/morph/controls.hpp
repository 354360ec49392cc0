#pragma once

#include "morph/builder.hpp"
#include "morph/renderer.hpp"

namespace ot::demo {

/// What the user can give and set.
struct MorphControls {
  static viewer::Description describe();
  /// `scene` is the result that is shown, if any. It decides which widgets are.
  void declare(program::Parameters& table, const ScenePointer& scene);

  MorphSettings settings;
  double time = -1;
  std::vector<double> weights;  ///< If there are any, they count and the time does not.
  int frames = 31;
  int view = 0;
  bool compare = true;
  Style style;
  CellStyle cell_style;

 private:
  void declare_view(program::Parameters& table, const ScenePointer& scene);
  void declare_placement(program::Parameters& table, const ScenePointer& scene);
};

}  // namespace ot::demo
