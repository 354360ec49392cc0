#include "ot/lagrangian/sites.hpp"

#include <fmt/format.h>

#include <span>

#include "core/parallel.hpp"
#include "lagrangian/neighbours.hpp"
#include "ot/core/error.hpp"
#include "ot/core/measure.hpp"

namespace ot {
namespace {

using lagrangian::SiteTree;

/// Each point shares a ball with its nearest neighbours.
Vector judge_volumes(const SiteTree& tree, const Matrix& points, int dimension) {
  const int rank = static_cast<int>(std::min<Index>(2 * dimension, points.rows() - 1));
  const double extent = (points.colwise().maxCoeff() - points.colwise().minCoeff()).norm();
  if (!(extent > 0)) return Vector::Ones(points.rows());
  const double least = extent * 1e-6;
  Vector volumes(points.rows());
  parallel_for(static_cast<int>(points.rows()), 256, [&](int i) {
    double limit = least;
    double distance = limit;
    while (distance == limit && limit < 2 * extent)
      distance = neighbour_distance(tree, &points(i, 0), rank, limit *= 3);
    volumes[i] = std::pow(std::max(distance, least), dimension);
  });
  return volumes;
}

void split(const Matrix& points, const Vector& weights, std::span<int> some, int count,
           std::vector<std::vector<int>>& groups) {
  if (count >= std::ssize(some)) {
    for (const int i : some) groups.push_back({i});
    return;
  }
  double total = 0;
  for (const int i : some) total += weights[i];
  Index axis = 0;
  double middle = 0;
  double widest = 0;
  for (Index k = 0; k < points.cols() && count > 1; ++k) {
    double mean = 0;
    double variance = 0;
    for (const int i : some) {
      const double offset = points(i, k) - points(some[0], k);
      mean += weights[i] / total * offset;
      variance += weights[i] / total * offset * offset;
    }
    variance -= mean * mean;
    if (variance > widest)
      std::tie(axis, middle, widest) = std::tuple{k, points(some[0], k) + mean, variance};
  }
  const auto left =
      std::ranges::partition(some, [&](int i) { return points(i, axis) < middle; }).begin() -
      some.begin();
  if (widest == 0 || left == 0 || left == std::ssize(some)) {
    groups.emplace_back(some.begin(), some.end());
    return;
  }
  double share = 0;
  for (const int i : some.first(left)) share += weights[i] / total;
  const auto fewest = std::max<Index>(1, count - (std::ssize(some) - left));
  const int first = static_cast<int>(
      std::clamp<Index>(std::lround(share * count), fewest, std::min<Index>(left, count - 1)));
  split(points, weights, some.first(left), first, groups);
  split(points, weights, some.subspan(left), count - first, groups);
}

}  // namespace

struct Sites::Data {
  Matrix points;
  Space space;
  SiteTree tree;
  Vector volumes;
};

Sites::Sites(Matrix points, Space space, Vector volumes) {
  check_points(points, "the sites");
  if (points.cols() > SiteTree::most_columns)
    throw InputError(fmt::format("sites have at most {} dimensions", SiteTree::most_columns));
  if (space == Space::sphere) {
    if (points.cols() != 3 || !(points.rowwise().norm().minCoeff() > 0))
      throw InputError("sites on the sphere are directions in 3-D, and not 0");
    points.rowwise().normalize();
  }
  if (volumes.size() > 0 &&
      (volumes.size() != points.rows() || !volumes.allFinite() || !(volumes.minCoeff() > 0)))
    throw InputError(fmt::format("the sites need {} positive volumes", points.rows()));
  SiteTree tree(points, space);
  if (volumes.size() == 0)
    volumes =
        judge_volumes(tree, points, space == Space::sphere ? 2 : static_cast<int>(points.cols()));
  data_ =
      std::make_shared<Data>(Data{std::move(points), space, std::move(tree), std::move(volumes)});
}

const Matrix& Sites::points() const {
  return data_->points;
}

const Vector& Sites::volumes() const {
  return data_->volumes;
}

Space Sites::space() const {
  return data_->space;
}

int Sites::dimension() const {
  return space() == Space::sphere ? 2 : static_cast<int>(points().cols());
}

const SiteTree& Sites::tree() const {
  return data_->tree;
}

Vector Sites::sum(const Particles& particles) const {
  const Index count = particles.masses.size();
  if (count == 0) return Vector::Zero(size());
  if (particles.centres.rows() != count || particles.widths.size() != count ||
      particles.centres.cols() != points().cols() || !(particles.widths.minCoeff() > 0)) {
    throw InputError("each particle needs a centre in the sites' space, and a positive width");
  }
  const SiteTree& index = tree();
  Vector heights = particles.masses.binaryExpr(
      particles.widths, [&](double mass, double width) { return mass * index.height(width); });
  const double unit = heights.cwiseAbs().maxCoeff();
  if (unit == 0) return Vector::Zero(size());
  // A fixed number of parts, added in order, gives the same sums at any thread count.
  const int parts = count > 5000 ? 8 : 1;
  std::vector<std::vector<SiteTree::Leaf>> sums(parts);
  parallel_for(parts, 1, [&](int part) {
    std::vector<SiteTree::Leaf>& own = sums[part];
    own.assign(index.leaves(), SiteTree::Leaf::Zero());
    for (Index k = count * part / parts; k < count * (part + 1) / parts; ++k) {
      const auto height = static_cast<float>(heights[k] / unit);
      index.for_leaves(&particles.centres(k, 0), SiteTree::reach * particles.widths[k],
                       [&](int leaf, const SiteTree::Leaf& squares) {
                         own[leaf] += height * SiteTree::bell(squares);
                       });
    }
  });
  for (int part = 1; part < parts; ++part) {
    for (int leaf = 0; leaf < index.leaves(); ++leaf) sums[0][leaf] += sums[part][leaf];
  }
  return unit * index.from_leaves(sums[0]);
}

std::vector<std::vector<int>> split_evenly(const Matrix& points, const Vector& weights, int count) {
  std::vector<int> all;
  for (int i = 0; i < weights.size(); ++i) {
    if (weights[i] > 0) all.push_back(i);
  }
  std::vector<std::vector<int>> groups;
  split(points, weights, all, std::max(count, 1), groups);
  return groups;
}

}  // namespace ot
