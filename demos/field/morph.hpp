#pragma once

#include "field/painter.hpp"
#include "ot/lagrangian/grid_interpolation.hpp"

namespace ot::demo {

struct MorphOptions : GridInterpolationOptions {
  bool invert = false;        ///< It is the dark that moves.
  bool keeps_common = false;  ///< Only what each end has more than the other moves.
};

/// The way from one field to another, channel by channel.
class FieldMorph {
 public:
  /// The ends must be alike.
  FieldMorph(Ends ends, const MorphOptions& options);

  [[nodiscard]] Status status() const;
  [[nodiscard]] const Ends& ends() const { return ends_; }
  [[nodiscard]] Field at(double t) const;
  [[nodiscard]] Field blend_at(double t) const;

 private:
  [[nodiscard]] Array turned(Array channel, std::size_t index) const;

  Ends ends_;
  bool on_sphere_;
  std::optional<double> white_;
  std::vector<Eigen::ArrayXd> commons_;
  std::vector<std::optional<GridInterpolation>> channels_;  ///< Empty if like the one before.
};

}  // namespace ot::demo
