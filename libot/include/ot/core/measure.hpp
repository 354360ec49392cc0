#pragma once

#include <string_view>
#include <utility>

#include "ot/core/array.hpp"
#include "ot/core/cost.hpp"
#include "ot/core/matrix.hpp"

namespace ot {

/// Weighted points in any dimension.
struct Cloud {
  Matrix points;  ///< One point a row.
  Vector masses;  ///< One for each point, in any unit. Empty means equal masses.
};

/// Masses on cells at integer coordinates, in 1 to 3 dimensions.
using Grid = Array;

/// `masses` scaled to sum to 1, or `count` equal masses if it is empty.
/// Throws InputError, with `name` in the message, on a wrong size, a negative or non-finite mass,
/// or a total of zero.
Vector normalized_masses(const Vector& masses, Index count, std::string_view name);

/// Throws InputError, with `name` in the message, unless there is a point and every coordinate is
/// finite and small enough to be squared.
void check_points(const MatrixView& points, std::string_view name);

/// `check_points` on both sides, which must also have one dimension and suit the cost.
void check_clouds(const MatrixView& sources, const MatrixView& targets, Cost cost);

/// The number of cells. Throws InputError unless there are 1 to 3 dimensions and 1 to 2³⁰ cells.
Index checked_cells(const std::vector<std::size_t>& shape, std::string_view name);

/// The grid's values scaled to sum to 1. Throws as `normalized_masses` does, naming the cell, and
/// on a shape that is not a grid's.
Vector normalized_masses(const Grid& grid, std::string_view name);

/// One point for each cell, in the grid's order, with the cell's indices as coordinates and masses
/// that sum to 1. Throws as `normalized_masses` does.
Cloud to_cloud(const Grid& grid, std::string_view name = "grid");

/// `to_cloud` on both sides, which must also have one rank and suit the cost.
std::pair<Cloud, Cloud> to_clouds(const Grid& source, const Grid& target, Cost cost);

}  // namespace ot
