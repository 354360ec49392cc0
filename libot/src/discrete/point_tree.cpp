#include "discrete/point_tree.hpp"

#include <algorithm>
#include <bit>

#include "core/parallel.hpp"

namespace ot::discrete {

PointTree::PointTree(const Matrix& points, Cost cost)
    : points_(points),
      cost_(cost),
      dimension_(static_cast<int>(points.cols())),
      residuals_(points.rows()) {
  while (points.rows() > Index{leaf_size} << leaf_depth_) ++leaf_depth_;
  // Padding repeats a leaf's last point with a dual of −∞, and is so never chosen.
  leaves_.assign(leaf_offset(1 << leaf_depth_), -infinity);
  for (int index = 0; index < 1 << leaf_depth_; ++index) {
    for (int i = 0; i < leaf_size; ++i) {
      const int point = std::min(leaf_start(index) + i, leaf_start(index + 1) - 1);
      for (int k = 0; k < dimension_; ++k) {
        leaves_[leaf_offset(index) + (1 + k) * leaf_size + i] = points(point, k);
      }
    }
  }
  for (int depth = leaf_depth_; depth > 0; depth -= std::countr_zero(unsigned{fan_out})) {
    Layer& layer = layers_.emplace_back(Layer{depth, {}});
    layer.blocks.resize(std::max(1, (1 << depth) / fan_out) * block_size());
    for (int index = 0; index < 1 << depth; ++index) {
      const int first = cell_start(points.rows(), depth, index);
      const auto members =
          points_.middleRows(first, cell_start(points.rows(), depth, index + 1) - first);
      double* lane = cell(layer, index);
      for (int k = 0; k < dimension_; ++k) {
        const double low = members.col(k).minCoeff();
        const double high = members.col(k).maxCoeff();
        const double centre = (low + high) / 2;
        lane[(1 + 3 * k) * fan_out] = centre;
        lane[(2 + 3 * k) * fan_out] = std::max(high - centre, centre - low);
      }
    }
  }
}

void PointTree::set_duals(std::span<const double> duals) {
  for (int index = 0; index < 1 << leaf_depth_; ++index) {
    std::copy(duals.begin() + leaf_start(index), duals.begin() + leaf_start(index + 1),
              &leaves_[leaf_offset(index)]);
  }
  for (Layer& layer : layers_) {
    parallel_for(1 << layer.depth, std::max(1, 256 >> (leaf_depth_ - layer.depth)),
                 [&](int index) { fit_plane(layer, index, duals); });
  }
}

void PointTree::fit_plane(Layer& layer, int index, std::span<const double> duals) {
  const Index first = cell_start(points_.rows(), layer.depth, index);
  const Index count = cell_start(points_.rows(), layer.depth, index + 1) - first;
  double* lane = cell(layer, index);
  const auto offsets = [&](int k) {
    return points_.col(k).segment(first, count).array() - lane[(1 + 3 * k) * fan_out];
  };
  auto residuals = residuals_.segment(first, count);
  residuals = -Eigen::Map<const Eigen::ArrayXd>(&duals[first], count);
  for (int k = 0; k < dimension_; ++k) {
    lane[(3 + 3 * k) * fan_out] = 0;
    // What the squared cost has above its tangent plane is the same for all queries: count it here.
    if (cost_ == Cost::sqeuclidean) residuals += offsets(k).square();
  }
  // Any slope gives a valid bound. Two rounds of least squares by axis give a tight one.
  for (int round = 0; round < 2; ++round) {
    for (int k = 0; k < dimension_; ++k) {
      const auto centred = offsets(k) - offsets(k).mean();
      const double variance = centred.square().sum();
      if (variance <= 0) continue;
      const double slope = (centred * (residuals - residuals[0])).sum() / variance;
      lane[(3 + 3 * k) * fan_out] += slope;
      residuals -= slope * offsets(k);
    }
  }
  lane[0] = residuals.minCoeff();
}

}  // namespace ot::discrete
