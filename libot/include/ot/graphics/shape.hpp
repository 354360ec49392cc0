#pragma once

// Solid shapes, and the regions of space in which they were observed.

#include <variant>

#include "ot/core/array.hpp"
#include "ot/geometry/voxelize.hpp"

namespace ot {

/// Space that is missing: a ball, or with no radius, the side of a plane that `normal` points to.
struct Cut {
  Point point = Point::Zero();
  Point normal = Point::UnitY();
  double radius = 0;

  /// The distance from the missing space, which is negative inside it.
  [[nodiscard]] double clearance(const Point& place) const {
    return radius > 0 ? (place - point).norm() - radius : normal.dot(point - place);
  }
};

/// The space that was observed: what the mask covers, or all of it, less the cuts.
struct Region {
  std::vector<Cut> cuts;
  /// 1 where observed. The cells on its border stand for the space beyond them.
  std::shared_ptr<const Voxels> mask;

  [[nodiscard]] bool is_everything() const { return cuts.empty() && !mask; }
  [[nodiscard]] bool contains(const Point& point) const;
  /// The share of each cell that is observed, blurred by `sigma` cells.
  [[nodiscard]] Voxels coverage(const Lattice& lattice, double sigma = 0) const;
};

/// A mesh or voxels, in its own coordinates. It is cheap to copy.
class Shape {
 public:
  /// Throws InputError as MeshSolid does.
  explicit Shape(Mesh mesh);
  /// An occupancy or a density in any unit, with cells at integer coordinates. Throws InputError
  /// unless it has three dimensions, no negative or infinite value, and mass that is not flat.
  explicit Shape(const Array& grid);

  /// What is left of it in `region`.
  [[nodiscard]] Shape within(Region region) const;

  /// Of the whole, whatever was cut from it.
  [[nodiscard]] const Box& bounds() const { return bounds_; }
  /// Null for a mesh.
  [[nodiscard]] const Lattice* grid() const;
  /// From a point to the nearest triangle of a mesh. It is 0 for voxels.
  [[nodiscard]] double distance_to_faces(const Point& point) const;
  /// About this many cells around it: for voxels, their own if those are fewer.
  [[nodiscard]] Lattice lattice(double cells) const;

  /// The share of each cell that it fills.
  [[nodiscard]] Voxels voxelize(const Lattice& lattice, const Progress& progress = {}) const;
  /// The same for the whole shape, moved by `placement`, which keeps angles.
  [[nodiscard]] Voxels voxelize_whole(const Eigen::Affine3d& placement, const Lattice& lattice,
                                      const Progress& progress = {}) const;

 private:
  std::variant<std::shared_ptr<const Voxels>, MeshSolid> form_;
  Box bounds_;
  Region region_;
};

/// The region that a shape fills. Of voxels, every cell that is not 0 counts.
Region region_of(const Array& mask);
Region region_of(const Shape& closed);

/// The plane facing `direction` that takes `share` of the shape's volume.
Cut plane_cut(const Shape& shape, const Point& direction, double share);
/// The ball about `centre` that takes `share` of the shape's volume.
Cut ball_cut(const Shape& shape, const Point& centre, double share);

}  // namespace ot
