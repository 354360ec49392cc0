#include "brdf/analytic.hpp"

#include <fmt/format.h>

#include <numbers>

namespace ot::demo {

using Model = AnalyticMaterial::Model;

void MaterialSliders::declare(program::Parameters& table, char letter,
                              const std::function<bool()>& used) {
  const auto flag = [&](std::string_view name) { return fmt::format("--{}-{}", letter, name); };
  const auto number = [&](std::string_view name, const char* label, double& value, double min,
                          double max, const char* help,
                          const std::function<bool()>& applies) -> program::Parameter& {
    return table.number(flag(name), label, value, min, max, help).computed().when([=] {
      return used() && applies();
    });
  };
  const auto is = [this](Model wanted) { return [this, wanted] { return model == wanted; }; };
  const auto shiny = [this] { return model != Model::lambert; };
  const auto always = [] { return true; };
  table.section(fmt::format("Analytic material {:c}", letter - 'a' + 'A'));
  table
      .choice(flag("model"), "Model", model,
              {{Model::ashikhmin_shirley, "ashikhmin", "Ashikhmin–Shirley"},
               {Model::ggx, "ggx", "GGX"},
               {Model::lambert, "lambert", "Lambert"}},
              "The formula for its reflectance.")
      .computed()
      .when(used);
  number("exponent-u", "Exponent u", exponents[0], 1, 20'000,
         "Ashikhmin-Shirley's gloss along the tangent.", is(Model::ashikhmin_shirley))
      .logarithmic();
  number("exponent-v", "Exponent v", exponents[1], 1, 20'000,
         "The same across it. If the two are equal, the material is isotropic.",
         is(Model::ashikhmin_shirley))
      .logarithmic();
  number("alpha-u", "Roughness u", roughness[0], 0.01, 1, "GGX's alpha along the tangent.",
         is(Model::ggx))
      .logarithmic();
  number("alpha-v", "Roughness v", roughness[1], 0.01, 1, "The same across it.", is(Model::ggx))
      .logarithmic();
  number("turn", "Turn", turn, -90, 90, "Turns the tangent, as the direction of brushing.", shiny)
      .unit("degrees");
  number("specular", "Specular", specular, 0, 1,
         "The highlight's strength: 0.04 for plastic, and near 1 for metal.", shiny)
      .expert();
  number("diffuse", "Diffuse", diffuse, 0, 1,
         "The matte colour's brightness, under what the highlight leaves.", shiny)
      .expert();
  number("albedo", "Albedo", albedo, 0, 1, "Lambert's brightness.", is(Model::lambert));
  number("hue", "Hue", hue, 0, 360, "Of the matte colour, and of a metal's highlight.", always)
      .unit("degrees")
      .expert();
  number("saturation", "Saturation", saturation, 0, 1, "0 is grey.", always).expert();
}

AnalyticMaterial MaterialSliders::material() const {
  const Colour phases = (hue + Colour(0, -120, 120)) * std::numbers::pi / 180;
  const Colour tint = 1 - saturation * (1 - (phases.cos() + 0.5).max(0).min(1));
  AnalyticMaterial result;
  result.model = model;
  result.gloss = Eigen::Array2d((model == Model::ggx ? roughness : exponents).data());
  result.turn = turn * std::numbers::pi / 180;
  result.specular = specular * (1 + specular * (tint - 1));
  result.diffuse = (model == Model::lambert ? albedo : diffuse) * tint;
  return result;
}

std::vector<std::pair<std::string, AnalyticMaterial>> sample_materials() {
  const auto ggx = [](const char* name, double alpha, double specular, double diffuse, double hue,
                      double saturation) {
    const MaterialSliders sliders{.model = Model::ggx,
                                  .roughness = {alpha, alpha},
                                  .specular = specular,
                                  .diffuse = diffuse,
                                  .hue = hue,
                                  .saturation = saturation};
    return std::pair<std::string, AnalyticMaterial>(name, sliders.material());
  };
  return {ggx("Satin copper", 0.24, 0.9, 0, 22, 0.75), ggx("Chrome", 0.04, 0.9, 0, 0, 0),
          ggx("Gold", 0.08, 0.95, 0, 45, 0.8),         ggx("Cast iron", 0.6, 0.5, 0, 220, 0.15),
          ggx("Red plastic", 0.1, 0.05, 0.6, 0, 0.95), ggx("Blue clay", 0.5, 0.03, 0.6, 215, 0.7)};
}

}  // namespace ot::demo
