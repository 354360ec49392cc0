#pragma once

// The cell of site p with weight w is where |x − p|² − w is less than for any other site. Of sites
// that are the same in both, the first takes the cell.

#include <functional>
#include <optional>

#include "ot/semidiscrete/domain.hpp"

namespace ot {

/// Where two cells meet inside the domain. The mass of cell `first` changes with the weight of
/// `second` at the rate −mass / (2 × the distance between their sites).
struct PowerFacet {
  int first = 0;
  int second = 0;   ///< Greater than `first`.
  double mass = 0;  ///< The density's integral over it. Times a uniform domain's volume, its area.
};

/// Integrals over each cell, exact up to rounding.
struct PowerDiagram {
  Vector masses;
  Matrix centroids;    ///< One a row. That of an empty cell is its site.
  Matrix covariances;  ///< A row of d × d numbers for each cell.
  std::vector<PowerFacet> facets;
  double cost = 0;  ///< The integral of the squared distance to the cell's site.
};

/// `sites` has one a row, and empty `weights` are all zero. Throws InputError on numbers that are
/// not finite and sizes that disagree.
PowerDiagram power_diagram(const Domain& domain, const MatrixView& sites,
                           const Vector& weights = {});

/// The same, with the neighbours that CGAL's regular triangulation finds by exact predicates. It is
/// several times slower. It is in a target of its own, ot::regular, which falls under the GPL.
PowerDiagram regular_power_diagram(const Domain& domain, const MatrixView& sites,
                                   const Vector& weights = {});

/// A convex cell to draw. In the plane z is 0, and there is one face.
struct Polytope {
  std::vector<Point> vertices;
  std::vector<std::vector<int>> faces;  ///< Anticlockwise, seen from outside.
};

/// Given a cell's number and vertices, a plane whose positive side is to be cut from it, if any.
using Trim =
    std::function<std::optional<Eigen::Hyperplane<double, 3>>(int, const std::vector<Point>&)>;

/// The cells within the domain's bounding box. `trim` is asked about each until it has no more to
/// cut, 32 times at most, by several threads at once.
std::vector<Polytope> power_cells(const Domain& domain, const MatrixView& sites,
                                  const Vector& weights = {}, const Trim& trim = {});

}  // namespace ot
