// Matusik et al.'s tables, over Rusinkiewicz's half and difference angles.

#include <Eigen/Geometry>

#include "core/parallel.hpp"
#include "graphics/brdf/angles.hpp"
#include "ot/core/error.hpp"

namespace ot {
namespace {

using namespace brdf;

constexpr std::array sides{90, 90, 180};
constexpr int bins = 90 * 90 * 180;
constexpr double degree = pi / 180;

class Merl final : public Material {
 public:
  explicit Merl(const Array& table) : bins_(bins) {
    if (table.values.size() != std::size_t{3} * bins)
      throw InputError("a MERL table is 3x90x90x180");
    for (int k = 0; k < bins; ++k) {
      const Colour colour(table.values[k], table.values[bins + k], table.values[2 * bins + k]);
      // One channel alone may dip below 0 by noise.
      bins_[k] << colour.max(0).cast<float>(), colour.maxCoeff() < 0 ? 0.0F : 1.0F;
    }
  }

  [[nodiscard]] Colour reflect(const Direction& in, const Direction& out) const override {
    const Direction half = (in + out).normalized();
    const double radius = half.head<2>().norm();
    const Direction across =
        radius > 0 ? Direction(-half.y() / radius, half.x() / radius, 0) : Direction::UnitY();
    const Direction difference(in.dot(across.cross(half)), in.dot(across), in.dot(half));
    const std::array knots{Knot::clamped(90 * std::sqrt(theta_of(half) / (pi / 2)) - 0.5, 90),
                           Knot::clamped(theta_of(difference) / degree - 0.5, 90),
                           Knot::wrapped(phi_of(difference) / degree - 0.5, 180)};
    Eigen::Array4d sum = Eigen::Array4d::Zero();
    for_corners(knots, sides,
                [&](std::size_t at, double weight) { sum += weight * bins_[at].cast<double>(); });
    return sum.head<3>() * (sum[3] > 0 ? out.z() / sum[3] : 0);
  }

  [[nodiscard]] Symmetry symmetry() const override { return Symmetry::isotropic; }

 private:
  std::vector<Eigen::Array4f> bins_;  ///< The colour, and 1 if it was measured.
};

}  // namespace

MaterialPointer merl_material(const Array& table) {
  return std::make_shared<Merl>(table);
}

Array merl_table(const Material& material) {
  if (material.symmetry() != Symmetry::isotropic)
    throw InputError("MERL holds only isotropic materials; write this one as UTIA, with .bin");
  Array table{{3, 90, 90, 180}, std::vector<double>(std::size_t{3} * bins, -1)};
  parallel_for(90 * 90, 16, [&](int line) {
    const int ring = line / 90;
    const double theta = pi / 2 * std::pow((ring + 0.5) / 90, 2);
    const Eigen::Matrix3d tilt(Eigen::AngleAxisd(theta, Direction::UnitY()));
    for (int k = 0; k < 180; ++k) {
      Direction in = tilt * direction_at((line % 90 + 0.5) * degree, (k + 0.5) * degree);
      Direction out = 2 * in.dot(tilt.col(2)) * tilt.col(2) - in;
      // A bin whose centre is just below the horizon is still looked up from above it.
      if (std::min(in.z(), out.z()) < -0.03) continue;
      for (Direction* way : {&in, &out}) {
        way->z() = std::max(way->z(), 1e-3);
        way->normalize();
      }
      const Colour colour = material.reflect(in, out) / out.z();
      for (int c = 0; c < 3; ++c) table.values[c * bins + 180 * line + k] = colour[c];
    }
  });
  return table;
}

}  // namespace ot
