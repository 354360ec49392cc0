#include "lagrangian/site_tree.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

namespace ot::lagrangian {

SiteTree::SiteTree(const Matrix& points, Space space)
    : space_(space),
      columns_(static_cast<int>(points.cols())),
      quads_((columns_ + 3) / 4),
      size_(points.rows()),
      origin_(points.colwise().mean()),
      order_(size_) {
  Matrix scaled = points.rowwise() - origin_;
  unit_ = scaled.isZero(0) ? 1 : scaled.cwiseAbs().maxCoeff();
  scaled /= unit_;
  std::iota(order_.begin(), order_.end(), 0);
  build(scaled, 0, static_cast<int>(size_));
  order_.resize((size_ + leaf_size - 1) / leaf_size * leaf_size, -1);

  const double dimension = space == Space::sphere ? 2 : columns_;
  constexpr int steps = 16 * leaf_size;
  const double shell = 2 * std::pow(std::numbers::pi, dimension / 2) / std::tgamma(dimension / 2);
  integral_ = 0;
  for (int k = 0; k < steps; k += leaf_size) {
    const Leaf radii = (Leaf::LinSpaced(0, leaf_size - 1) + static_cast<float>(k) + 0.5F) / steps;
    const auto areas = (reach * radii.cast<double>()).pow(dimension - 1);
    integral_ += shell * reach / steps * (bell(radii.square()).cast<double>() * areas).sum();
  }
}

void SiteTree::build(const Matrix& scaled, int first, int count) {
  const std::span some(&order_[first], count);
  Eigen::ArrayXf low = Eigen::ArrayXf::Zero(4 * quads_);
  Eigen::ArrayXf high = low;
  for (int k = 0; k < columns_; ++k) {
    const auto [least, most] = std::ranges::minmax(some, {}, [&](int i) { return scaled(i, k); });
    low[k] = static_cast<float>(scaled(least, k));
    high[k] = static_cast<float>(scaled(most, k));
  }
  for (int q = 0; q < quads_; ++q)
    boxes_.insert(boxes_.end(), {low.segment<4>(4 * q), high.segment<4>(4 * q)});
  const std::size_t place = nodes_.size();
  nodes_.push_back({0, count <= leaf_size ? first / leaf_size : -1});
  if (count <= leaf_size) {
    for (int k = 0; k < columns_; ++k) {
      Leaf& column = coordinates_.emplace_back(Leaf::Constant(1e9F));
      for (int i = 0; i < count; ++i) column[i] = static_cast<float>(scaled(some[i], k));
    }
  } else {
    Index axis = 0;
    (high - low).maxCoeff(&axis);
    const int left = (count + leaf_size - 1) / leaf_size / 2 * leaf_size;
    std::ranges::nth_element(some, some.begin() + left, {}, [&](int i) { return scaled(i, axis); });
    build(scaled, first, left);
    build(scaled, first + left, count - left);
  }
  nodes_[place].next = static_cast<int>(nodes_.size());
}

double SiteTree::height(double width) const {
  if (space_ == Space::euclidean) return 1 / (integral_ * std::pow(width, columns_));
  // The area within a chord is that of a flat disc, up to the longest chord, 2.
  const double square = width * width;
  return 1 / (integral_ * square * (square < 0.3 ? 1 : -std::expm1(-2 / square)));
}

std::vector<SiteTree::Leaf> SiteTree::to_leaves(const Vector& values) const {
  std::vector<Leaf> result(leaves(), Leaf::Zero());
  for (Index i = 0; i < size_; ++i)
    result[i / leaf_size][i % leaf_size] = static_cast<float>(values[order_[i]]);
  return result;
}

Vector SiteTree::from_leaves(const std::vector<Leaf>& leaves) const {
  Vector values(size_);
  for (Index i = 0; i < size_; ++i) values[order_[i]] = leaves[i / leaf_size][i % leaf_size];
  return values;
}

}  // namespace ot::lagrangian
