#pragma once

#include <memory>
#include <vector>

#include "ot/core/measure.hpp"
#include "ot/core/mesh.hpp"

namespace ot {

namespace semidiscrete {
struct Region;
}

/// A density of total mass 1 in the plane or in space. It is cheap to copy, and several threads may
/// use one at once. Each maker throws InputError on a shape that holds no mass.
class Domain {
 public:
  static constexpr Index max_grid_cells = Index{1} << 27;

  /// Uniform on the unit square or cube.
  static Domain unit(int dimension);
  static Domain box(const Vector& low, const Vector& high);
  /// Constant on each cell of a grid that fills the box. Coordinate k runs along the grid's axis k.
  static Domain grid(const Grid& density, const Vector& low, const Vector& high);
  /// Uniform inside loops of points, one a row, that do not cross. They may run either way, and a
  /// loop inside another is a hole.
  static Domain polygon(const std::vector<Matrix>& loops);
  /// Uniform inside a closed mesh that does not cross itself. Its faces may point either way.
  /// `isosurface(MeshSolid(mesh).voxelize(…))` makes such a mesh from any other.
  static Domain mesh(Mesh surface);

  [[nodiscard]] int dimension() const;
  /// The area or volume; for a grid, the integral of its values.
  [[nodiscard]] double volume() const;

  [[nodiscard]] const semidiscrete::Region& region() const { return *region_; }

 private:
  explicit Domain(semidiscrete::Region region);

  std::shared_ptr<const semidiscrete::Region> region_;
};

}  // namespace ot
