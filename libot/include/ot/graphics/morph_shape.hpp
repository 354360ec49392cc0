#pragma once

#include <memory>
#include <optional>

#include "ot/core/image.hpp"
#include "ot/geometry/voxelize.hpp"
#include "ot/semidiscrete/domain.hpp"

namespace ot {

/// A solid or a flat figure, ready to morph. It is kept in its own frame, in which its centroid is
/// at 0 and its volume or area is 1; `centre` and `size` place it, and may be changed freely. It is
/// cheap to copy, and several threads may use one at once.
class MorphShape {
 public:
  /// Samples along the diagonal of a solid that fills a cube. A slender one gets up to 1.6 times as
  /// many, in the same memory, and a figure three times.
  static constexpr int usual_detail = 256;
  static constexpr int max_detail = 640;

  /// Turned by `rotation` about the centre of its box. Throws InputError on a detail below 16 or
  /// past the limit. If it is cancelled, it is not to be used.
  explicit MorphShape(const MeshSolid& solid, int detail = usual_detail,
                      const Eigen::Matrix3d& rotation = Eigen::Matrix3d::Identity(),
                      const Progress& progress = {});

  /// The figure in a picture: what is opaque if a twentieth of it is transparent, or else what
  /// differs from the border. It is in pixels from the bottom left corner, with y up, and is turned
  /// by `angle` radians. Throws InputError if the picture is blank.
  explicit MorphShape(const Image& picture, int detail = usual_detail, double angle = 0);

  [[nodiscard]] int dimension() const { return solid_ ? 3 : 2; }
  /// In its own frame, as the next three are.
  [[nodiscard]] const Box& bounds() const { return bounds_; }
  /// To the surface, and negative inside. A figure's lattice has one layer, at z = 0.
  [[nodiscard]] const Voxels& distances() const { return *distances_; }
  /// Between those, and beyond them.
  [[nodiscard]] float distance(const Point& point) const;
  /// What is transported: closed, and as fine as this many cells need.
  [[nodiscard]] Domain domain(int cells) const;

  [[nodiscard]] Box placed_bounds() const {
    return {centre + size * bounds_.min(), centre + size * bounds_.max()};
  }

  Point centre;
  double size = 1;

 private:
  void set_up(const Voxels& shares);

  std::optional<MeshSolid> solid_;
  Eigen::Affine3d to_own_ = Eigen::Affine3d::Identity();
  std::shared_ptr<const Voxels> distances_;
  Box bounds_;
};

enum class Alignment {
  none,
  centre,  ///< The same centroid.
  size,    ///< That, and the same bounding diagonal.
  volume,  ///< That, and the same volume.
};

/// Moves and scales a shape to suit another.
MorphShape aligned(MorphShape shape, const MorphShape& to, Alignment alignment);

}  // namespace ot
