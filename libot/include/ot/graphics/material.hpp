#pragma once

// Reflectance functions. Directions are unit vectors that point away from the surface, with z up.

#include <Eigen/Core>
#include <map>
#include <memory>
#include <string>

#include "ot/core/array.hpp"

namespace ot {

using Direction = Eigen::Vector3d;
using Colour = Eigen::Array3d;  ///< Linear RGB.

/// From the angle to the normal and the azimuth, in radians.
Direction direction_at(double theta, double phi);

/// The turns about the normal that leave a material as it is, from most to fewest.
enum class Symmetry { isotropic, half_turn, none };

/// Several threads may use one at once.
class Material {
 public:
  virtual ~Material() = default;

  /// The BRDF times the cosine of `out`. Both directions are above the surface.
  [[nodiscard]] virtual Colour reflect(const Direction& in, const Direction& out) const = 0;
  [[nodiscard]] virtual Symmetry symmetry() const = 0;
};

using MaterialPointer = std::shared_ptr<const Material>;

struct AnalyticMaterial final : Material {
  enum class Model { ashikhmin_shirley, ggx, lambert };

  Model model = Model::ashikhmin_shirley;
  /// Along the tangent and across it: exponents for Ashikhmin–Shirley, and α for GGX.
  Eigen::Array2d gloss{100, 100};
  double turn = 0;  ///< Of the tangent, in radians.
  Colour specular = Colour::Ones();
  Colour diffuse = Colour::Zero();

  [[nodiscard]] Colour reflect(const Direction& in, const Direction& out) const override;
  [[nodiscard]] Symmetry symmetry() const override;
};

/// The material between two of one model. Its gloss is their geometric mean.
AnalyticMaterial blend_parameters(const AnalyticMaterial& a, const AnalyticMaterial& b, double t);

/// From the tables that `ot/io/brdf.hpp` reads. Each throws InputError if their shapes do not
/// agree. A MERL table is interpolated between the centres of its bins, without those that are
/// missing.
MaterialPointer rgl_material(std::map<std::string, Array> fields);
MaterialPointer merl_material(const Array& table);
MaterialPointer utia_material(Array table);

/// The tables for those formats. MERL holds one value for a pair of directions in either order, so
/// give it a reciprocal material. It throws InputError unless that is isotropic.
Array merl_table(const Material& material);
Array utia_table(const Material& material);

}  // namespace ot
