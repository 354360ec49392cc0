#pragma once

#include "ot/graphics/morph.hpp"

namespace ot {

/// Cells are in their shapes' own frames, with z = 0 in the plane.
struct Morph::Data {
  struct Cell {
    Point centroid;
    Eigen::Matrix3d covariance;  ///< In the plane z has that of a round cell.
    /// How the centroid changes with the mean of those in all the shapes, on its side of any tear.
    Eigen::Matrix3d stretch = Eigen::Matrix3d::Identity();
    bool is_scattered = false;  ///< It is in far-flung pieces, and the covariance is cut down.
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
