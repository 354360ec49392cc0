#pragma once

#include "ot/entropic/barycenter.hpp"
#include "ot/graphics/shape_family.hpp"

namespace ot {
namespace shape {

/// The members at one level of detail.
struct Level {
  Lattice lattice;
  double blur;                 ///< The kernel's σ, in cells.
  std::vector<Vector> masses;  ///< Each sums to 1.
  BarycenterSolver solver;
};

}  // namespace shape

struct ShapeFamily::State {
  std::vector<Shape> members;
  std::vector<Eigen::Affine3d> placements;
  double blur = 1;
  Device device;
  Box bounds;
  Lattice fine;
  /// The members' common grid, if the family's frame is that grid's.
  std::optional<Lattice> shared_grid;

  shape::Level make_level(double cells);

  /// Made on first use.
  const std::vector<Voxels>& working();
  shape::Level& coarse();
  shape::Level& preview();
  /// Null if it was cancelled.
  const Voxels* full(Index member, const Progress& progress);

 private:
  [[nodiscard]] Lattice lattice_for(double cells) const;

  std::vector<Voxels> working_;
  std::vector<Voxels> full_;
  std::optional<shape::Level> coarse_;
  std::optional<shape::Level> preview_;
};

}  // namespace ot
