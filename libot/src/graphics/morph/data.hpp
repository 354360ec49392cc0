#pragma once

#include "ot/graphics/morph.hpp"

namespace ot {

/// Cells are in their shapes' own frames, with z = 0 in the plane.
struct Morph::Data {
  struct Cell {
    Point centroid;
    /// That of a cell in far-flung pieces is cut down. In the plane z has that of a round cell.
    Eigen::Matrix3d covariance;
  };

  std::vector<MorphShape> shapes;
  std::shared_ptr<const CellMatching> matching;
  std::vector<std::vector<Cell>> cells;  ///< By shape.
  double cell_size = 0;
  double furthest = 0;  ///< The longest way that a cell goes.

  [[nodiscard]] int count() const { return static_cast<int>(shapes.size()); }
  [[nodiscard]] Point placed(int shape, const Point& point) const {
    return shapes[shape].centre + shapes[shape].size * point;
  }
};

}  // namespace ot
