#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <Eigen/Eigenvalues>
#include <algorithm>

#include "core/parallel.hpp"
#include "graphics/morph/data.hpp"
#include "ot/core/error.hpp"

namespace ot {
namespace {

void check(std::span<const MorphShape> shapes) {
  if (shapes.size() < 2 || shapes.size() > max_morph_shapes)
    throw InputError(fmt::format("a morph has two or three shapes, not {}", shapes.size()));
  for (const MorphShape& shape : shapes) {
    if (shape.dimension() != shapes[0].dimension())
      throw InputError("a solid and a flat figure cannot be morphed into each other");
    if (!(shape.size > 0) || !std::isfinite(shape.size + shape.centre.sum()))
      throw InputError("a shape's centre and size must be finite, and its size positive");
  }
}

std::vector<Morph::Data::Cell> cells_of(const PowerDiagram& diagram, double cell_size) {
  const Index d = diagram.centroids.cols();
  const double round = cell_size * cell_size / 12;
  std::vector<Morph::Data::Cell> cells(diagram.masses.size(),
                                       {Point::Zero(), round * Eigen::Matrix3d::Identity()});
  for (Index i = 0; i < std::ssize(cells); ++i) {
    Morph::Data::Cell& cell = cells[i];
    cell.centroid.head(d) = diagram.centroids.row(i);
    cell.covariance.topLeftCorner(d, d) = diagram.covariances.row(i).reshaped(d, d);
    cell.covariance *= std::min(1.0, 36 * round / cell.covariance.trace());
    cell.covariance.diagonal().array() += 1e-3 * round;
  }
  return cells;
}

/// Where the way from a cell's centroid to its outermost vertex leaves the shape, the tangent
/// plane.
std::optional<Eigen::Hyperplane<double, 3>> trimming(const MorphShape& shape, const Point& centroid,
                                                     double cell_size,
                                                     const std::vector<Point>& vertices) {
  const double step = shape.distances().lattice.step;
  const double tolerance = std::max(0.06 * cell_size, 0.3 * step);
  // A cell whose centroid is outside is in pieces, and keeps a little around that.
  const double level = std::max(0.0, shape.distance(centroid) + 0.15 * cell_size);
  double most = level + tolerance;
  const Point* outermost = nullptr;
  for (const Point& vertex : vertices) {
    // A vertex may also be in another part of the shape, past a gap.
    const double out = std::max(shape.distance(vertex), shape.distance((centroid + vertex) / 2));
    if (out > most) std::tie(most, outermost) = std::pair(out, &vertex);
  }
  if (outermost == nullptr) return {};
  const Point way = (*outermost - centroid).normalized();
  Point exit = centroid;
  for (int k = 0; k < 40 && shape.distance(exit) < level - tolerance / 8; ++k)
    exit += (level - shape.distance(exit)) * way;
  Point normal = Point::Zero();
  for (int axis = 0; axis < shape.dimension(); ++axis) {
    normal[axis] = shape.distance(exit + step * Point::Unit(axis)) -
                   shape.distance(exit - step * Point::Unit(axis));
  }
  return Eigen::Hyperplane<double, 3>(
      normal.normalized().dot(way) > 0.1 ? normal.normalized() : way, exit);
}

}  // namespace

CellMatching match_shapes(std::span<const MorphShape> shapes, const MatchingOptions& options) {
  check(shapes);
  std::vector<std::optional<Domain>> made(shapes.size());
  tbb::parallel_for(std::size_t{0}, shapes.size(),
                    [&](std::size_t k) { made[k] = shapes[k].domain(std::max(options.cells, 1)); });
  std::vector<Domain> domains;
  domains.reserve(made.size());
  for (const std::optional<Domain>& domain : made) domains.push_back(*domain);
  return match_cells(domains, {}, options);
}

Morph::Morph(std::vector<MorphShape> shapes, std::shared_ptr<const CellMatching> matching) {
  check(shapes);
  if (!matching || matching->sides.size() != shapes.size() ||
      matching->sides[0].sites.cols() != shapes[0].dimension())
    throw InputError("the matching is not a converged one of these shapes");
  Data data{std::move(shapes), std::move(matching)};
  data.cell_size =
      std::pow(data.matching->sides[0].sites.rows(), -1.0 / data.shapes[0].dimension());
  for (const Partition& side : data.matching->sides) {
    data.cells.push_back(cells_of(side.cells, data.cell_size));
    for (const Partition& other : data.matching->sides) {
      data.furthest =
          std::max(data.furthest,
                   (side.cells.centroids - other.cells.centroids).rowwise().norm().maxCoeff());
    }
  }
  data_ = std::make_shared<Data>(std::move(data));
}

const std::vector<MorphShape>& Morph::shapes() const {
  return data_->shapes;
}

const CellMatching& Morph::matching() const {
  return *data_->matching;
}

double Morph::cost(int first, int second) const {
  const auto& from = data_->cells.at(first);
  const auto& to = data_->cells.at(second);
  double sum = 0;
  for (std::size_t i = 0; i < from.size(); ++i)
    sum += (data_->placed(first, from[i].centroid) - data_->placed(second, to[i].centroid))
               .squaredNorm();
  return sum / static_cast<double>(from.size());
}

Voxels Morph::blend(const Vector& weights, double coarseness) const {
  const std::vector<MorphShape>& all = data_->shapes;
  const Vector shares = normalized_masses(weights, data_->count(), "weights");
  Box box;
  double samples = 0;
  for (const MorphShape& shape : all) {
    box.extend(shape.placed_bounds());
    samples = std::max(samples, shape.bounds().diagonal().norm() / shape.distances().lattice.step);
  }
  const Lattice lattice =
      Lattice::around(box, std::max(coarseness, 1.0) * box.diagonal().norm() / samples, 2)
          .in_dimensions(all[0].dimension());
  return tabulate(lattice, [&](const Point& point) {
    double sum = 0;
    for (int k = 0; k < data_->count(); ++k)
      sum += shares[k] * all[k].size * all[k].distance((point - all[k].centre) / all[k].size);
    return static_cast<float>(0.5 - sum / (2 * lattice.step));
  });
}

std::vector<MovingCell> Morph::cells(int shape) const {
  const Data& data = *data_;
  const MorphShape& own = data.shapes.at(shape);
  const Partition& side = data.matching->sides[shape];
  const Box box = own.distances().lattice.bounds();
  const std::vector<Polytope> polytopes =
      power_cells(Domain::box(box.min().head(own.dimension()), box.max().head(own.dimension())),
                  side.sites, side.weights, [&](int i, const std::vector<Point>& vertices) {
                    return trimming(own, data.cells[shape][i].centroid, data.cell_size, vertices);
                  });
  std::vector<MovingCell> moving(polytopes.size());
  parallel_for(static_cast<int>(moving.size()), 64, [&](int i) {
    using Roots = Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>;
    MovingCell& cell = moving[i];
    cell.faces = polytopes[i].faces;
    cell.vertices.resize(polytopes[i].vertices.size());
    const Data::Cell& from = data.cells[shape][i];
    const Eigen::Matrix3d to_round = Roots(from.covariance).operatorInverseSqrt();
    for (int k = 0; k < max_morph_shapes; ++k) {
      const int other = std::min(k, data.count() - 1);
      const Data::Cell& to = data.cells[other][i];
      const Eigen::Matrix3d stretch = Roots(to.covariance).operatorSqrt() * to_round;
      cell.centroid.places[k] = data.placed(other, to.centroid);
      cell.depths[k] =
          -data.shapes[other].distance(to.centroid) / static_cast<float>(data.cell_size);
      for (std::size_t v = 0; v < cell.vertices.size(); ++v)
        cell.vertices[v].places[k] =
            data.placed(other, to.centroid + stretch * (polytopes[i].vertices[v] - from.centroid));
    }
    const auto [least, most] = std::ranges::minmax(cell.depths);
    cell.centroid.tear = least < 0.9F ? std::clamp(most - least - 0.7F, 0.0F, 1.0F) : 0;
  });
  return moving;
}

}  // namespace ot
