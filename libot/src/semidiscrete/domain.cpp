#include "ot/semidiscrete/domain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "geometry/orient.hpp"
#include "ot/core/error.hpp"
#include "semidiscrete/measure.hpp"

namespace ot {
namespace {

using namespace semidiscrete;

void check_dimension(Index dimension) {
  if (dimension != 2 && dimension != 3)
    throw InputError(fmt::format("a domain has 2 or 3 dimensions, not {}", dimension));
}

/// With its frame, and no measure yet.
Region region_in(const Vector& low, const Vector& high) {
  check_dimension(low.size());
  if (high.size() != low.size()) throw InputError("the box's corners differ in dimension");
  if (!(low.array() < high.array()).all() || !((high - low).norm() < 1e100))
    throw InputError("the domain is flat, or not finite");
  Region region{Point::Zero(), (high - low).maxCoeff(), (high - low).prod()};
  region.centre.head(low.size()) = (low + high) / 2;
  return region;
}

template <int D>
Bounds<D> framed_box(const Region& region, const Vector& low, const Vector& high) {
  const Vec<D> half = (high - low) / (2 * region.scale);
  return {-half, half};
}

template <int D>
Moments<D> integrate_all(const Measure<D>& measure) {
  WalledCell<D> cell;
  cell.reset(measure.box);
  return measure.integrate(cell);
}

template <int D>
Region region_inside(std::vector<Face<D>> faces, std::unique_ptr<Measure<D>> Region::*measure) {
  Bounds<D> box;
  for (const Face<D>& face : faces) {
    for (const Vec<D>& corner : face) box.extend(corner);
  }
  Region region = region_in(box.min(), box.max());
  for (Face<D>& face : faces) {
    for (Vec<D>& corner : face) corner = (corner - box.center()) / region.scale;
  }
  region.*measure = solid_measure<D>(faces);
  region.volume = integrate_all(*(region.*measure)).mass * std::pow(region.scale, D);
  return region;
}

Vec<2> corner_of(const Matrix& loop, Index k) {
  return loop.row(k % loop.rows());
}

bool encloses(const Matrix& loop, const Vec<2>& point) {
  bool inside = false;
  for (Index k = 0; k < loop.rows(); ++k) {
    const Vec<2> a = corner_of(loop, k) - point;
    const Vec<2> b = corner_of(loop, k + 1) - point;
    inside ^= (a.y() > 0) != (b.y() > 0) && (a.x() * b.y() > a.y() * b.x()) == (b.y() > 0);
  }
  return inside;
}

void check_uncrossed(std::vector<Face<2>> edges) {
  const auto left = [](const Face<2>& edge) { return std::min(edge[0].x(), edge[1].x()); };
  // Whether the ends of b are clearly on opposite sides of a.
  const auto parts = [](const Face<2>& a, const Face<2>& b) {
    const Vec<2> normal = Vec<2>(a[0].y() - a[1].y(), a[1].x() - a[0].x());
    const auto [low, high] = std::minmax({normal.dot(b[0] - a[0]), normal.dot(b[1] - a[0])});
    return std::min(-low, high) > 1e-9 * normal.squaredNorm();
  };
  std::ranges::sort(edges, {}, left);
  for (auto a = edges.begin(); a != edges.end(); ++a) {
    for (auto b = a + 1; b != edges.end() && left(*b) <= std::max((*a)[0].x(), (*a)[1].x()); ++b) {
      if (parts(*a, *b) && parts(*b, *a))
        throw InputError(fmt::format("the polygon crosses itself, on an edge from ({:g}, {:g})",
                                     (*a)[0].x(), (*a)[0].y()));
    }
  }
}

}  // namespace

Domain::Domain(Region region) {
  region.visit([&]<int D>(const Measure<D>& measure) {
    const Moments<D> all = integrate_all(measure);
    if (!(all.mass > 0)) throw InputError("the domain has no inside");
    region.total = all.mass;
    region.mean = to_point<D>(all.origin + all.first / all.mass);
    region.spread = std::sqrt(all.covariance().trace());
  });
  region_ = std::make_shared<Region>(std::move(region));
}

Domain Domain::unit(int dimension) {
  check_dimension(dimension);
  return box(Vector::Zero(dimension), Vector::Ones(dimension));
}

Domain Domain::box(const Vector& low, const Vector& high) {
  Region region = region_in(low, high);
  if (low.size() == 2) {
    region.flat = std::make_unique<Measure<2>>(framed_box<2>(region, low, high));
  } else {
    region.solid = std::make_unique<Measure<3>>(framed_box<3>(region, low, high));
  }
  return Domain(std::move(region));
}

Domain Domain::grid(const Grid& density, const Vector& low, const Vector& high) {
  Region region = region_in(low, high);
  if (std::ssize(density.shape) != low.size()) {
    throw InputError(fmt::format("the density has {} dimensions, but the domain has {}",
                                 density.shape.size(), low.size()));
  }
  if (const Index cells = checked_cells(density.shape, "density"); cells > max_grid_cells) {
    throw InputError(
        fmt::format("the density's {} cells are past the limit of {}", cells, max_grid_cells));
  }
  const Vector masses = normalized_masses(density, "density");
  region.volume *= Eigen::Map<const Vector>(density.values.data(), masses.size()).mean();
  const auto side = [&](int axis) { return static_cast<int>(density.shape[axis]); };
  if (low.size() == 2) {
    region.flat = grid_measure<2>(framed_box<2>(region, low, high), {side(0), side(1)}, masses);
  } else {
    region.solid =
        grid_measure<3>(framed_box<3>(region, low, high), {side(0), side(1), side(2)}, masses);
  }
  return Domain(std::move(region));
}

Domain Domain::polygon(const std::vector<Matrix>& loops) {
  for (const Matrix& loop : loops) {
    check_points(loop, "polygon");
    if (loop.cols() != 2 || loop.rows() < 3)
      throw InputError("a polygon needs three points or more, of two coordinates each");
  }
  std::vector<Face<2>> edges;
  for (const Matrix& loop : loops) {
    double area = 0;
    for (Index k = 1; k < loop.rows(); ++k) {
      const Vec<2> a = corner_of(loop, k) - corner_of(loop, 0);
      const Vec<2> b = corner_of(loop, k + 1) - corner_of(loop, 0);
      area += a.x() * b.y() - a.y() * b.x();
    }
    // Loops may touch at corners, so the test is from the middle of an edge.
    const Vec<2> probe = (corner_of(loop, 0) + corner_of(loop, 1)) / 2;
    const auto depth = std::ranges::count_if(
        loops, [&](const Matrix& other) { return &other != &loop && encloses(other, probe); });
    const int turned = (area > 0) == (depth % 2 == 0) ? 0 : 1;
    for (Index k = 0; k < loop.rows(); ++k)
      edges.push_back({corner_of(loop, k + turned), corner_of(loop, k + 1 - turned)});
  }
  check_uncrossed(edges);
  return Domain(region_inside<2>(std::move(edges), &Region::flat));
}

Domain Domain::mesh(Mesh surface) {
  geometry::orient(surface);
  if (const std::size_t open = geometry::rim_of(surface).size(); open > 0)
    throw InputError(fmt::format("the mesh is not closed: {} edges are open", open));
  std::vector<Face<3>> faces;
  faces.reserve(surface.triangles.size());
  for (const auto& [a, b, c] : surface.triangles)
    faces.push_back({surface.vertices[a], surface.vertices[b], surface.vertices[c]});
  return Domain(region_inside<3>(std::move(faces), &Region::solid));
}

int Domain::dimension() const {
  return region_->dimension();
}

double Domain::volume() const {
  return region_->volume;
}

}  // namespace ot
