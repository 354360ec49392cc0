#pragma once

#include "ot/graphics/material.hpp"
#include "program/parameters.hpp"

namespace ot::demo {

/// An analytic material as its sliders set it.
struct MaterialSliders {
  AnalyticMaterial::Model model = AnalyticMaterial::Model::ashikhmin_shirley;
  std::array<double, 2> exponents{10, 1000};
  std::array<double, 2> roughness{0.3, 0.06};
  double turn = 0;
  double specular = 0.9;
  double diffuse = 0;
  double albedo = 0.7;
  double hue = 30;
  double saturation = 0;

  /// Its flags start with `letter`, and its widgets show while `used` holds.
  void declare(program::Parameters& table, char letter, const std::function<bool()>& used);
  [[nodiscard]] AnalyticMaterial material() const;
};

/// A target for inference, and then a database.
std::vector<std::pair<std::string, AnalyticMaterial>> sample_materials();

}  // namespace ot::demo
