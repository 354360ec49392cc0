#pragma once

// From triangles to voxels, and back.

#include <memory>

#include "ot/core/progress.hpp"
#include "ot/geometry/voxels.hpp"

namespace ot {

namespace geometry {
class TriangleTree;
}

/// The inside of a mesh, by its generalised winding number: holes are spanned, parts that cross are
/// united, and faces or whole parts that are turned inside out are turned back. It is cheap to
/// copy, and several threads may use one at once.
class MeshSolid {
 public:
  /// Throws InputError if the mesh is empty or flat, or an index or a coordinate is not valid.
  explicit MeshSolid(Mesh mesh);

  [[nodiscard]] Box bounds() const;
  /// Of the mesh once it is moved.
  [[nodiscard]] Box bounds(const Eigen::Affine3d& placement) const;
  /// 1 inside and 0 outside, to about 0.05, and in between near a hole.
  [[nodiscard]] double winding(const Point& point) const;
  /// To the nearest triangle.
  [[nodiscard]] double distance(const Point& point) const;

  /// The share of each cell that is inside, once the mesh is moved by `placement`, which keeps
  /// angles. Sheets and rods are made thick enough to stay in one piece: about one and a half
  /// cells. If it is cancelled, the values are incomplete.
  [[nodiscard]] Voxels voxelize(const Eigen::Affine3d& placement, const Lattice& lattice,
                                const Progress& progress = {}) const;

 private:
  std::shared_ptr<const geometry::TriangleTree> tree_;
};

/// The surface where the values cross a positive `level`. It is always closed and manifold.
/// `smoothing` rounds of Taubin's filter take out the steps of the cells, and keep the volume.
Mesh isosurface(const Voxels& voxels, float level = 0.5F, int smoothing = 4);

}  // namespace ot
