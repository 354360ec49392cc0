#pragma once

#include "brdf/analytic.hpp"
#include "brdf/study.hpp"

namespace ot::demo {

enum Row { under_environment, under_lamp, as_lobe };

/// What the user can give and set.
struct BrdfControls {
  static viewer::Description describe();
  /// `study` is the result that is shown, if any. It decides which widgets are.
  void declare(program::Parameters& table, const std::shared_ptr<const Study>& study);

  [[nodiscard]] bool interpolates() const { return settings.mode == Mode::interpolate; }

  StudySettings settings;
  std::array<MaterialSliders, 2> sliders;
  double time = 0.5;
  bool reciprocal = false;
  double blur = 6;
  double exposure = 0;
  double incidence = 30;
  double azimuth = 180;
  std::array<double, 2> lamp{-30, 25};
  double environment_turn = 0;
  Row exported_row = under_environment;

 private:
  void declare_method(program::Parameters& table);
};

}  // namespace ot::demo
