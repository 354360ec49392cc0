#pragma once

#include <functional>

#include "ot/core/matrix.hpp"
#include "ot/core/mesh.hpp"

namespace ot {

using Cell = Eigen::Array3i;

/// Cubic cells in row-major order: x varies slowest, and z fastest.
struct Lattice {
  Cell size = Cell::Zero();
  Point origin = Point::Zero();  ///< The centre of the first cell.
  double step = 1;

  /// The smallest that reaches `margin` cells past the box on every side, centred on it.
  static Lattice around(const Box& box, double step, double margin);

  [[nodiscard]] Index count() const { return size.cast<Index>().prod(); }
  [[nodiscard]] Index index(const Cell& cell) const {
    return (Index{cell.x()} * size.y() + cell.y()) * size.z() + cell.z();
  }
  [[nodiscard]] bool contains(const Cell& cell) const {
    return (cell >= 0).all() && (cell < size).all();
  }
  [[nodiscard]] Point centre(const Cell& cell) const {
    return origin + step * cell.cast<double>().matrix();
  }
  /// The cell that holds a point. It may be outside the lattice.
  [[nodiscard]] Cell nearest(const Point& point) const {
    return (((point - origin) / step).array() + 0.5).max(-1e9).min(1e9).floor().cast<int>();
  }
  /// To the outer faces of the cells.
  [[nodiscard]] Box bounds() const {
    return {origin.array() - step / 2, centre(size - 1).array() + step / 2};
  }
  /// In two dimensions, one layer at z = 0. In three, as it is.
  [[nodiscard]] Lattice in_dimensions(int dimension) const {
    return dimension == 3 ? *this
                          : Lattice{{size.x(), size.y(), 1}, {origin.x(), origin.y(), 0}, step};
  }
  /// With more of the same cells, if it does not reach that far.
  [[nodiscard]] Lattice grown_to(const Box& box) const;

  /// Calls visit(cell, index) for each cell, in order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    Index at = 0;
    for (int x = 0; x < size.x(); ++x) {
      for (int y = 0; y < size.y(); ++y) {
        for (int z = 0; z < size.z(); ++z) visit(Cell(x, y, z), at++);
      }
    }
  }

  bool operator==(const Lattice& other) const {
    return (size == other.size).all() && origin == other.origin && step == other.step;
  }
};

/// A number in each cell, and 0 beyond. Those of a solid are the share of the cell that it fills.
struct Voxels {
  Lattice lattice;
  Eigen::ArrayXf values;

  [[nodiscard]] float operator[](const Cell& cell) const {
    return lattice.contains(cell) ? values[lattice.index(cell)] : 0;
  }
  /// Linear between the centres.
  [[nodiscard]] float at(const Point& point) const;
  /// Of the cells whose value is above `level`.
  [[nodiscard]] Box bounds(float level) const;
};

/// The values of a function at the centres. Several threads call it at once.
Voxels tabulate(const Lattice& lattice, const std::function<float(const Point&)>& function);

/// `voxels` moved by `placement`, which keeps angles, on another lattice. It does not alias.
Voxels resample(const Voxels& voxels, const Eigen::Affine3d& placement, const Lattice& lattice);

/// By a Gaussian of `sigma` cells.
Voxels blurred(const Voxels& voxels, double sigma);

/// The change from one cell to the next along an axis, by central differences.
Eigen::ArrayXf slope(const Voxels& voxels, int axis);

/// To the level of one half, and negative above it. Near there the shares must rise by one half a
/// cell, as `MeshSolid::voxelize`'s do, and that surface then stays exactly where it is.
Voxels signed_distances(const Voxels& solid);

/// Numbers from 1 the sets of cells above `level` that are joined by faces. Other cells get 0.
Eigen::ArrayXi label_parts(const Voxels& voxels, float level);

}  // namespace ot
