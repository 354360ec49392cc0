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
    const double excess = cell.covariance.trace() / (36 * round);
    cell.is_scattered = excess > 1;
    cell.covariance /= std::max(excess, 1.0);
    cell.covariance.diagonal().array() += 1e-3 * round;
  }
  return cells;
}

/// Least squares over the cells that touch in any shape. Those that a tear parts count for little.
void find_stretches(Morph::Data& data) {
  const std::size_t count = data.cells[0].size();
  const Eigen::Matrix3d ridge = 0.05 * Eigen::Matrix3d::Identity();
  std::vector<Eigen::Matrix3d> spreads(count, ridge);
  for (auto& cells : data.cells) {
    for (Morph::Data::Cell& cell : cells) cell.stretch = ridge;
  }
  for (const Partition& side : data.matching->sides) {
    for (const auto& [i, j, mass] : side.cells.facets) {
      std::array<Point, max_morph_shapes> ways;
      Point mean = Point::Zero();
      double longest = 0;
      for (int k = 0; k < data.count(); ++k) {
        ways[k] = (data.cells[k][j].centroid - data.cells[k][i].centroid) / data.cell_size;
        mean += ways[k] / data.count();
        longest = std::max(longest, ways[k].squaredNorm());
      }
      const double weight = 1.0 / data.count() / (1 + std::pow(longest / 4, 3));
      for (const int cell : {i, j}) {
        spreads[cell] += weight * mean * mean.transpose();
        for (int k = 0; k < data.count(); ++k)
          data.cells[k][cell].stretch += weight * ways[k] * mean.transpose();
      }
    }
  }
  for (auto& cells : data.cells) {
    for (std::size_t i = 0; i < count; ++i) {
      // An optimal map's derivative is symmetric, and turns nothing over.
      const Eigen::Matrix3d fitted = cells[i].stretch * spreads[i].inverse();
      Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> axes;
      axes.computeDirect((fitted + fitted.transpose()) / 2);
      cells[i].stretch = axes.eigenvectors() * axes.eigenvalues().cwiseMax(0.2).asDiagonal() *
                         axes.eigenvectors().transpose();
    }
  }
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
  find_stretches(data);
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
  Voxels solid{lattice, Eigen::ArrayXf(lattice.count())};
  const int along = all[0].dimension() - 1;
  const int length = lattice.size[along];
  parallel_for(static_cast<int>(lattice.count() / length), 16, [&](int line) {
    Cell cell =
        along == 2 ? Cell(line / lattice.size.y(), line % lattice.size.y(), 0) : Cell(line, 0, 0);
    while (cell[along] < length) {
      double samples_away = 0;
      for (int k = 0; k < data_->count(); ++k) {
        samples_away += shares[k] * all[k].size / lattice.step *
                        all[k].distance((lattice.centre(cell) - all[k].centre) / all[k].size);
      }
      // The surface is no nearer than the distance says.
      const int run =
          std::clamp(static_cast<int>(0.7 * std::abs(samples_away)) - 1, 1, length - cell[along]);
      solid.values.segment(lattice.index(cell), run) = static_cast<float>(0.5 - samples_away / 2);
      cell[along] += run;
    }
  });
  return solid;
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
      Eigen::Matrix3d stretch = Eigen::Matrix3d::Identity();
      if (!from.is_scattered && !to.is_scattered)
        stretch = Roots(to.covariance).operatorSqrt() * to_round;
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
