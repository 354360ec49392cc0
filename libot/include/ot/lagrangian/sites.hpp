#pragma once

// The places where functions are sampled, and the Gaussian particles that stand for a function.

#include <memory>
#include <vector>

#include "ot/core/matrix.hpp"

namespace ot {

enum class Space {
  euclidean,  ///< Of any dimension.
  sphere,     ///< Unit vectors in 3-D. A Gaussian there is one of the chord, and paths are arcs.
};

/// Σ mass × G, where each G is a Gaussian of integral 1, cut off smoothly at 3.3 widths.
struct Particles {
  Matrix centres;  ///< One a row.
  Vector widths;
  Vector masses;  ///< Of any sign.
};

namespace lagrangian {
class SiteTree;
}

/// Points in any arrangement, with an index for summing particles at them. It is cheap to copy, and
/// several threads may use one at once.
class Sites {
 public:
  /// `volumes` are the parts of the space that the points stand for. By default they are judged
  /// from the distances to neighbours. Throws InputError on bad points or volumes.
  explicit Sites(Matrix points, Space space = Space::euclidean, Vector volumes = {});

  [[nodiscard]] Index size() const { return points().rows(); }
  [[nodiscard]] const Matrix& points() const;
  [[nodiscard]] const Vector& volumes() const;
  [[nodiscard]] Space space() const;
  /// Of the space itself: 2 for the sphere.
  [[nodiscard]] int dimension() const;

  /// The value of the particles at each site, to about 1e-6 of their peaks.
  [[nodiscard]] Vector sum(const Particles& particles) const;

  [[nodiscard]] const lagrangian::SiteTree& tree() const;

 private:
  struct Data;
  std::shared_ptr<const Data> data_;
};

/// Parts the points of positive weight into at most `count` compact groups of about equal weight.
std::vector<std::vector<int>> split_evenly(const Matrix& points, const Vector& weights, int count);

}  // namespace ot
