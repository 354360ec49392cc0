#pragma once

#include <numbers>

#include "ot/graphics/material_table.hpp"

namespace ot::test {

inline constexpr double degree = std::numbers::pi / 180;

/// Ashikhmin–Shirley with exponents 10 and 1,000.
inline std::shared_ptr<AnalyticMaterial> brushed(double degrees) {
  auto material = std::make_shared<AnalyticMaterial>();
  material->gloss = {10, 1000};
  material->turn = degrees * degree;
  return material;
}

inline std::shared_ptr<AnalyticMaterial> ggx(double alpha_u, double alpha_v, double specular,
                                             const Colour& diffuse) {
  auto material = std::make_shared<AnalyticMaterial>();
  material->model = AnalyticMaterial::Model::ggx;
  material->gloss = {alpha_u, alpha_v};
  material->specular.fill(specular);
  material->diffuse = diffuse;
  return material;
}

inline std::shared_ptr<AnalyticMaterial> matte(const Colour& albedo) {
  auto material = ggx(1, 1, 0, albedo);
  material->model = AnalyticMaterial::Model::lambert;
  return material;
}

/// Calls visit(out, solid angle) over the hemisphere, most densely about the mirror direction. Its
/// points are none of a table's.
template <class Visit>
void for_outgoing(const Direction& in, const Visit& visit) {
  constexpr int rings = 150;
  constexpr int spokes = 240;
  for (int ring = 0; ring < rings; ++ring) {
    const double r = (ring + 0.5) / rings;
    const double theta = 90 * degree * r * r;
    const double area = std::sin(theta) * 180 * degree * r / rings * 360 * degree / spokes;
    for (int spoke = 0; spoke < spokes; ++spoke) {
      const Direction half = direction_at(theta, (spoke + 0.37 * ring) * 360 * degree / spokes);
      const Direction out = 2 * half.dot(in) * half - in;
      if (out.z() > 0) visit(out, 4 * half.dot(in) * area);
    }
  }
}

inline Colour albedo_of(const Material& material, const Direction& in) {
  Colour sum = Colour::Zero();
  for_outgoing(in,
               [&](const Direction& out, double area) { sum += area * material.reflect(in, out); });
  return sum;
}

/// The cosine-weighted L1 distance of `reflect(out)` from a material, over that material's albedo.
template <class Reflect>
double slice_error(const Reflect& reflect, const Material& truth, const Direction& in) {
  double error = 0;
  double total = 0;
  for_outgoing(in, [&](const Direction& out, double area) {
    const Colour right = truth.reflect(in, out);
    error += area * (reflect(out) - right).abs().sum();
    total += area * right.sum();
  });
  return error / total;
}

inline double material_error(const Material& material, const Material& truth, const Direction& in) {
  return slice_error([&](const Direction& out) { return material.reflect(in, out); }, truth, in);
}

}  // namespace ot::test
