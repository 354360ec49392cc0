#pragma once

#include "ot/graphics/shape.hpp"

namespace ot::shape {

/// Guesses where a scan was not observed. Its guesses are half-spaces and balls that hold none of
/// it.
class Gaps {
 public:
  /// The scan must outlive it.
  explicit Gaps(const Voxels& scan);

  /// The planes that touch the scan: along each axis, and on its largest flat faces.
  [[nodiscard]] std::vector<Cut> planes() const;

  /// The few cuts that hold what a model has and the scan lacks. The model is in the scan's
  /// coordinates. A cut counts only if it explains much of the difference, so none may.
  [[nodiscard]] Region explain(const Voxels& model) const;

 private:
  using Points = Eigen::Array<float, Eigen::Dynamic, 3>;

  [[nodiscard]] Eigen::ArrayXf clearances(const Points& points, const Cut& cut) const;
  [[nodiscard]] Cut touching_plane(const Point& normal) const;
  [[nodiscard]] Cut touching_ball(const Point& centre) const;
  [[nodiscard]] Cut best_cut(const Points& points, const Eigen::ArrayXf& masses) const;

  const Voxels& solid_;
  double step_;
  Box bounds_;
  Points surface_;  ///< From the centre of `bounds_`, as are all `Points`.
};

}  // namespace ot::shape
