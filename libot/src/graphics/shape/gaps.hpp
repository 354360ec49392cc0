#pragma once

#include "ot/graphics/shape.hpp"

namespace ot::shape {

/// Guesses where a scan was not observed. Its guesses hold none of the scan.
class Gaps {
 public:
  /// The scan must outlive it.
  Gaps(const Voxels& scan, const Shape& damaged);

  /// The planes that touch the scan: along each axis, and on its largest flat faces.
  [[nodiscard]] std::vector<Cut> planes() const;

  /// The few cuts that hold what a model has and the scan lacks. The model is in the scan's
  /// coordinates. A cut counts only if it explains much of the difference, so none may.
  [[nodiscard]] Region explain(const Voxels& model) const;

  /// The same with no rule on its form: each large piece of the model that is clear of the scan.
  [[nodiscard]] Region trace(const Voxels& model) const;

  /// About 1. It is less if the region's edge runs through a mesh's holes, and more the more of the
  /// true surface it takes for a cut face.
  [[nodiscard]] double implausibility(const Region& region) const;

 private:
  using Points = Eigen::Array<float, Eigen::Dynamic, 3>;

  [[nodiscard]] Eigen::ArrayXf clearances(const Points& points, const Cut& cut) const;
  [[nodiscard]] Cut touching_plane(const Point& normal) const;
  [[nodiscard]] Cut touching_ball(const Point& centre) const;
  [[nodiscard]] Cut best_cut(const Points& points, const Eigen::ArrayXf& masses) const;

  const Voxels& solid_;
  float level_;
  double step_;
  Box bounds_;
  std::vector<Point> caps_;   ///< Of the surface, where it spans a hole.
  std::vector<Point> faces_;  ///< The rest.
  Points surface_;            ///< From the centre of `bounds_`, as are all `Points`.
};

}  // namespace ot::shape
