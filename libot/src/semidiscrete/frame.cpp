#include "semidiscrete/frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ot/core/error.hpp"

namespace ot::semidiscrete {

double median(Vector values) {
  std::nth_element(values.begin(), values.begin() + values.size() / 2, values.end());
  return values[values.size() / 2];
}

Frame::Frame(const Region& region, const MatrixView& sites) : region_(region), sites_(sites) {
  check_points(sites, "sites");
  if (sites.cols() != region.dimension()) {
    throw InputError(fmt::format("the sites have {} coordinates, but the domain has {}",
                                 sites.cols(), region.dimension()));
  }
  const Vector low = sites.colwise().minCoeff();
  const Vector high = sites.colwise().maxCoeff();
  for (Index k = 0; k < sites.cols(); ++k) centre_[k] = median(sites.col(k));
  scale_ = high == low ? region.scale : (high - low).maxCoeff();
}

Point Frame::place(Index site) const {
  Point point = Point::Zero();
  for (Index k = 0; k < sites_.cols(); ++k) point[k] = (sites_(site, k) - centre_[k]) / scale_;
  return point;
}

double Frame::base_weight(Index site) const {
  const Point offset = scale_ * place(site);
  return (offset + 2 * (centre_ - region_.centre)).dot(offset);
}

double Frame::height(Index site, double weight) const {
  return (base_weight(site) - weight) / (scale_ * region_.scale);
}

double Frame::weight(Index site, double height) const {
  return base_weight(site) - height * scale_ * region_.scale;
}

void Frame::check(const Vector& weights) const {
  if (weights.size() != sites_.rows())
    throw InputError(
        fmt::format("there are {} weights for {} sites", weights.size(), sites_.rows()));
  for (Index i = 0; i < weights.size(); ++i) {
    if (!(std::abs(height(i, weights[i])) < 1e150))
      throw InputError(fmt::format("weight {} is not finite, or too large", i));
  }
}

std::pair<Diagram, std::vector<int>> Frame::diagram(std::vector<int> numbers,
                                                    const Vector& weights) const {
  if (weights.size() > 0) check(weights);
  std::vector<Point> places(numbers.size());
  std::ranges::transform(numbers, places.begin(), [&](int site) { return place(site); });
  std::vector<int> order = kd_order(places);
  for (std::size_t k = 0; k < order.size(); ++k) places[k] = place(order[k] = numbers[order[k]]);
  Diagram result(region_, std::move(places));
  for (std::size_t k = 0; k < order.size(); ++k)
    result.heights[k] = height(order[k], weights.size() > 0 ? weights[order[k]] : 0);
  return {std::move(result), std::move(order)};
}

std::pair<Diagram, std::vector<int>> Frame::diagram(const Vector& weights) const {
  std::vector<int> all(sites_.rows());
  std::iota(all.begin(), all.end(), 0);
  return diagram(std::move(all), weights);
}

PowerDiagram Frame::cells(const Diagram& diagram, const std::vector<int>& numbers) const {
  const Index count = sites_.rows();
  const int d = region_.dimension();
  PowerDiagram result{Vector::Zero(count), sites_, Matrix::Zero(count, d * d)};
  result.facets.reserve(numbers.size() * (d == 2 ? 3 : 8));
  for (int k = 0; k < diagram.size(); ++k) {
    const Diagram::Cell& cell = diagram[k];
    const int site = numbers[k];
    if (cell.mass == 0) continue;
    result.masses[site] = cell.mass;
    for (int i = 0; i < d; ++i) {
      result.centroids(site, i) = region_.centre[i] + region_.scale * cell.centroid[i];
      for (int j = 0; j < d; ++j)
        result.covariances(site, d * i + j) = region_.scale * region_.scale * cell.covariance(i, j);
    }
    result.cost += cost(result, site);
    for (const Diagram::Facet& facet : diagram.facets(k)) {
      if (facet.site < k || !(facet.mass > 0)) continue;
      const auto [first, second] = std::minmax(site, numbers[facet.site]);
      result.facets.push_back({first, second, facet.mass / region_.scale});
    }
  }
  return result;
}

double Frame::cost(const PowerDiagram& cells, Index site) const {
  double sum = (cells.centroids.row(site) - sites_.row(site)).squaredNorm();
  for (Index k = 0; k < sites_.cols(); ++k) sum += cells.covariances(site, k * (sites_.cols() + 1));
  return cells.masses[site] * sum;
}

}  // namespace ot::semidiscrete
