#pragma once

// Densities, and their integrals over convex cells.

#include <memory>

#include "ot/core/matrix.hpp"
#include "ot/core/measure.hpp"
#include "semidiscrete/convex_cell.hpp"

namespace ot::semidiscrete {

/// The integrals of 1, x and x xᵀ, with x measured from `origin`.
template <int D>
struct Moments {
  Vec<D> origin;
  double mass = 0;
  Vec<D> first = Vec<D>::Zero();
  Eigen::Matrix<double, D, D> second = Eigen::Matrix<double, D, D>::Zero();

  /// Adds the cone from the origin to a facet, at this density. Returns the facet's area.
  double add_cone(std::span<const Vec<D>> corners, double density) {
    const Vec<D> a = corners[0] - origin;
    Vec<D> b = corners[1] - origin;
    if constexpr (D == 2) {
      const double part = density * (a.x() * b.y() - a.y() * b.x()) / 2;
      const Vec<2> sum = a + b;
      mass += part;
      first += part / 3 * sum;
      second += part / 12 * (a * a.transpose() + b * b.transpose() + sum * sum.transpose());
      return (b - a).norm();
    } else {
      Vec<3> area = Vec<3>::Zero();
      for (std::size_t k = 2; k < corners.size(); ++k) {
        const Vec<3> c = corners[k] - origin;
        const Vec<3> normal = (b - a).cross(c - a);
        const double part = density * (1.0 / 6) * normal.dot(a);
        const Vec<3> sum = a + b + c;
        area += normal;
        mass += part;
        first += part / 4 * sum;
        for (int i = 0; i < 3; ++i) {
          for (int j = 0; j <= i; ++j) {
            second(i, j) +=
                part * 0.05 * (a[i] * a[j] + b[i] * b[j] + c[i] * c[j] + sum[i] * sum[j]);
          }
        }
        b = c;
      }
      return area.norm() / 2;
    }
  }

  /// About the centroid. Only the lower half of `second` is kept up.
  [[nodiscard]] Eigen::Matrix<double, D, D> covariance() const {
    const Eigen::Matrix<double, D, D> whole = second.template selfadjointView<Eigen::Lower>();
    return (whole - first * first.transpose() / mass) / mass;
  }
};

/// A plane that has cut a cell, which lies where normal · x ≤ offset.
template <int D>
struct Wall {
  Vec<D> normal;
  double offset;
  int site;         ///< On its other side, or −1 for the box.
  double area = 0;  ///< Of its facet, if it still has one.
  double mass = 0;  ///< The density's integral over that facet.
};

/// A cell whose labels are places in `walls`, and one thread's room to integrate over it.
template <int D>
struct WalledCell {
  ConvexCell<D> shape;
  std::vector<Wall<D>> walls;
  ConvexCell<D> spare;
  std::vector<Wall<D>> sides;
  std::array<std::vector<Vec<D>>, 2 * D + 1> rings;

  void reset(const Bounds<D>& box) {
    shape.reset(box);
    walls.assign(2 * D, {Vec<D>::Zero(), HUGE_VAL, -1});
  }

  /// A plane that only touches the cell, up to rounding, makes no wall.
  void cut(const Vec<D>& normal, double offset, int site) {
    if (shape.clip(normal, offset, static_cast<int>(walls.size()),
                   touching * normal.template lpNorm<1>()))
      walls.push_back({normal, offset, site});
  }

  static constexpr double touching = 1e-14;
};

template <int D>
class Measure {
 public:
  explicit Measure(const Bounds<D>& bounds) : box(bounds) {}
  virtual ~Measure() = default;

  /// Over a cell that has vertices and lies in `box`. Sets its walls' areas and masses. As it
  /// stands here, the density is 1.
  virtual Moments<D> integrate(WalledCell<D>& cell) const {
    return integrate_uniform(cell, cell.shape.vertices()[0], 1);
  }

  const Bounds<D> box;

 protected:
  static Moments<D> integrate_uniform(WalledCell<D>& cell, const Vec<D>& origin, double density) {
    Moments<D> moments{origin};
    cell.shape.for_facets([&](int label, std::span<const Vec<D>> corners) {
      const double area = moments.add_cone(corners, density);
      cell.walls[label].area += area;
      cell.walls[label].mass += density * area;
    });
    return moments;
  }
};

/// `masses` are those of the grid's cells, in its order.
template <int D>
std::unique_ptr<Measure<D>> grid_measure(const Bounds<D>& box, const std::array<int, D>& sides,
                                         const Vector& masses);

/// An edge with the inside on its left, or a triangle that is anticlockwise from outside.
template <int D>
using Face = std::array<Vec<D>, D>;

/// The winding number of closed loops or surfaces.
template <int D>
std::unique_ptr<Measure<D>> solid_measure(const std::vector<Face<D>>& faces);

/// The density of a `Domain`, moved and scaled so that its box is centred and has a longest side of
/// 1. All the solver's work is in this frame, with z = 0 in the plane.
struct Region {
  Point centre;
  double scale = 1;
  double volume = 0;  ///< As `Domain::volume`.
  std::unique_ptr<Measure<2>> flat;
  std::unique_ptr<Measure<3>> solid;
  double total = 0;  ///< The measure's mass.
  Point mean;
  double spread = 0;  ///< The root mean square distance from the mean.

  [[nodiscard]] int dimension() const { return flat ? 2 : 3; }

  /// Calls body(measure) with the one that is set.
  template <class Body>
  auto visit(const Body& body) const {
    return flat ? body(*flat) : body(*solid);
  }
};

}  // namespace ot::semidiscrete
