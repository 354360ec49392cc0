#pragma once

#include "shape/completer.hpp"

namespace ot::demo {

/// What the user can give and set.
struct ShapeControls {
  static viewer::Description describe();
  /// `result` is the result that is shown, if any. It decides which widgets are.
  void declare(program::Parameters& table, const std::shared_ptr<const Completion>& result);

  ShapeSettings settings;
  int slice_axis = 0;
  double slice_at = 0.5;

 private:
  void declare_damage(program::Parameters& table, const std::shared_ptr<const Completion>& result);
  void declare_placement(program::Parameters& table);
};

}  // namespace ot::demo
