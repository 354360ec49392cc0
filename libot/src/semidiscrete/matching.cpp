#include "ot/semidiscrete/matching.hpp"

#include <fmt/format.h>

#include <numeric>

#include "ot/core/error.hpp"
#include "semidiscrete/frame.hpp"
#include "semidiscrete/newton.hpp"
#include "semidiscrete/stratify.hpp"

namespace ot {
namespace {

using namespace semidiscrete;

constexpr int max_steps = 1000;

void check(const MatchingOptions& options) {
  if (options.cells < 1 || options.cells > max_matched_cells) {
    throw InputError(
        fmt::format("there can be 1 to {} cells, not {}", max_matched_cells, options.cells));
  }
  if (!(options.tolerance > 0) || options.rounds < 0)
    throw InputError("the tolerance must be positive, and the rounds not negative");
}

std::vector<Point> centroids_of(const Diagram& diagram) {
  std::vector<Point> centroids(diagram.size());
  for (int i = 0; i < diagram.size(); ++i)
    centroids[i] = diagram[i].mass > 0 ? diagram[i].centroid : diagram.region().mean;
  return centroids;
}

/// Each site keeps its value at its cell's centroid, so that the cells stay about where they are.
void move_sites(Diagram& diagram, std::vector<Point> sites) {
  for (int i = 0; i < diagram.size(); ++i)
    diagram.heights[i] += 2 * diagram[i].centroid.dot(sites[i] - diagram.sites[i]);
  diagram.sites = std::move(sites);
}

/// The mean of the centroids in the other shapes, of those that have any yet.
std::vector<Point> mean_of_others(const std::vector<std::vector<Point>>& centroids,
                                  const Vector& shares, int side) {
  std::vector<Point> mean(centroids[0].size(), Point::Zero());
  double total = 0;
  for (int k = 0; k < std::ssize(centroids); ++k) {
    if (k == side || centroids[k].empty()) continue;
    total += shares[k];
    for (std::size_t i = 0; i < mean.size(); ++i)
      mean[i] += shares[k] / total * (centroids[k][i] - mean[i]);
  }
  return mean;
}

Matrix in_domain(const Region& region, const std::vector<Point>& points) {
  return Matrix::NullaryExpr(std::ssize(points), region.dimension(), [&](Index i, Index k) {
    return region.centre[k] + region.scale * points[i][k];
  });
}

Partition partition_of(const Diagram& diagram) {
  const Region& region = diagram.region();
  Partition side{in_domain(region, diagram.sites), Vector(diagram.size())};
  for (int i = 0; i < diagram.size(); ++i) {
    side.weights[i] =
        region.scale * region.scale * (diagram.sites[i].squaredNorm() - diagram.heights[i]);
  }
  std::vector<int> numbers(diagram.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  side.cells = Frame(region, side.sites).cells(diagram, numbers);
  return side;
}

}  // namespace

Matrix CellMatching::barycenter(const Vector& weights) const {
  const Vector shares = normalized_masses(weights, std::ssize(sides), "weights");
  Matrix sum = shares[0] * sides[0].cells.centroids;
  for (Index k = 1; k < shares.size(); ++k) sum += shares[k] * sides[k].cells.centroids;
  return sum;
}

double CellMatching::cost(int first, int second) const {
  return (sides.at(first).cells.centroids - sides.at(second).cells.centroids)
      .rowwise()
      .squaredNorm()
      .mean();
}

CellMatching match_cells(std::span<const Domain> shapes, const Vector& weights,
                         const MatchingOptions& options) {
  check(options);
  const int count = static_cast<int>(shapes.size());
  if (count < 2) throw InputError("matching needs two shapes or more");
  Vector shares = normalized_masses(weights, count, "weights").cwiseMax(1e-6);
  for (int k = 0; k < count; ++k) {
    if (shapes[k].dimension() != shapes[0].dimension())
      throw InputError("the shapes differ in dimension");
    shares[k] *= shapes[k].region().scale;
  }
  const Vector masses = Vector::Constant(options.cells, 1.0 / options.cells);
  std::vector<std::vector<Point>> centroids(count);
  centroids[0] = stratify(shapes[0].region(), options.cells, options.seed);
  std::vector<std::optional<Diagram>> sides(count);
  const int turns = count * (options.rounds + 1);
  for (int turn = 1; turn <= turns; ++turn) {
    options.progress.report((turn - 1.0) / turns, "Matching the cells");
    const int side = turn % count;
    const bool fresh = !sides[side];
    const bool last = turn > turns - count;
    std::vector<Point> sites = mean_of_others(centroids, shares, side);
    if (fresh) {
      sides[side].emplace(shapes[side].region(), std::move(sites));
    } else {
      move_sites(*sides[side], std::move(sites));
    }
    // Sites that are about to move again need no exact masses.
    const Goal goal{last ? options.tolerance : 0.5,
                    last    ? max_steps
                    : fresh ? 30
                            : 3,
                    {options.progress.stop}};
    const Status status =
        (fresh ? balance_from_coarse : balance)(*sides[side], masses, goal).status;
    if (options.progress.cancelled()) return {Status::cancelled};
    if (last && status != Status::converged) return {status};
    centroids[side] = centroids_of(*sides[side]);
  }
  CellMatching result;
  for (const std::optional<Diagram>& diagram : sides)
    result.sides.push_back(partition_of(*diagram));
  return result;
}

BlueNoise blue_noise(const Domain& density, const MatchingOptions& options) {
  check(options);
  const Vector masses = Vector::Constant(options.cells, 1.0 / options.cells);
  Diagram diagram(density.region(), stratify(density.region(), options.cells, options.seed));
  for (int i = 0; i < diagram.size(); ++i) diagram.heights[i] = diagram.sites[i].squaredNorm();
  for (int round = 0; round < options.rounds; ++round) {
    options.progress.report(round / (options.rounds + 1.0), "Spacing the points");
    balance(diagram, masses, {0.1, 1, {options.progress.stop}});
    if (options.progress.cancelled()) return {Status::cancelled};
    // Sites overshoot their centroids, which about halves the rounds, and keep their weights.
    const double stride = round + 2 < options.rounds ? 1.6 : 1;
    for (int i = 0; i < diagram.size(); ++i) {
      if (diagram[i].mass == 0) continue;
      const Point step = stride * (diagram[i].centroid - diagram.sites[i]);
      diagram.heights[i] += (2 * diagram.sites[i] + step).dot(step);
      diagram.sites[i] += step;
    }
  }
  const Status status =
      balance(diagram, masses, {options.tolerance, max_steps, {options.progress.stop}}).status;
  if (status != Status::converged) return {status};
  return {status, in_domain(density.region(), centroids_of(diagram))};
}

}  // namespace ot
