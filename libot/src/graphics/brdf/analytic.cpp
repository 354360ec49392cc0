#include <algorithm>
#include <cmath>
#include <numbers>

#include "ot/graphics/material.hpp"

namespace ot {
namespace {

using std::numbers::pi;

double fifth(double x) {
  return x * x * x * x * x;
}

}  // namespace

Direction direction_at(double theta, double phi) {
  return {std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi), std::cos(theta)};
}

Colour AnalyticMaterial::reflect(const Direction& in, const Direction& out) const {
  if (model == Model::lambert) return diffuse * out.z() / pi;
  const Eigen::Array2d tangent(std::cos(turn), std::sin(turn));
  // The squares of a direction's parts along the tangent and across it.
  const auto flat = [&](const Direction& v) -> Eigen::Array2d {
    return Eigen::Array2d(tangent[0] * v.x() + tangent[1] * v.y(),
                          tangent[0] * v.y() - tangent[1] * v.x())
        .square();
  };
  const Direction half = (in + out).normalized();
  const double cosine = half.dot(in);
  const Colour fresnel = specular + (1 - specular) * fifth(1 - cosine);
  const Eigen::Array2d slopes = flat(half);
  if (model == Model::ggx) {
    const double spread = (slopes / gloss.square()).sum() + half.z() * half.z();
    const auto root = [&](const Direction& v) {
      return std::sqrt((flat(v) * gloss.square()).sum() + v.z() * v.z());
    };
    const double visibility = 0.5 / (in.z() * root(out) + out.z() * root(in));
    return out.z() * (fresnel * visibility / (pi * gloss.prod() * spread * spread) +
                      diffuse * (1 - specular) / pi);
  }
  const double exponent = (slopes * gloss).sum() / std::max(slopes.sum(), 1e-300);
  const double lobe = std::sqrt((gloss + 1).prod()) / (8 * pi) * std::pow(half.z(), exponent) /
                      (cosine * std::max(in.z(), out.z()));
  const double matte = 28 / (23 * pi) * (1 - fifth(1 - in.z() / 2)) * (1 - fifth(1 - out.z() / 2));
  return out.z() * (lobe * fresnel + matte * diffuse * (1 - specular));
}

Symmetry AnalyticMaterial::symmetry() const {
  return model == Model::lambert || gloss[0] == gloss[1] ? Symmetry::isotropic
                                                         : Symmetry::half_turn;
}

AnalyticMaterial blend_parameters(const AnalyticMaterial& a, const AnalyticMaterial& b, double t) {
  AnalyticMaterial blend = a;
  blend.gloss = a.gloss * (b.gloss / a.gloss).pow(t);
  // The shorter way round. An isotropic material has no turn of its own.
  if (a.symmetry() == Symmetry::isotropic) blend.turn = b.turn;
  if (b.symmetry() != Symmetry::isotropic)
    blend.turn += t * std::remainder(b.turn - blend.turn, pi);
  blend.specular = (a.specular + t * (b.specular - a.specular)).max(0).min(1);
  blend.diffuse = (a.diffuse + t * (b.diffuse - a.diffuse)).max(0).min(1);
  return blend;
}

}  // namespace ot
