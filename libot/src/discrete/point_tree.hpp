#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "discrete/pricer.hpp"
#include "ot/core/cost.hpp"
#include "ot/core/matrix.hpp"

namespace ot::discrete {

/// Finds, for a query x, the points y of least cost(x, y) − dual(y).
///
/// Each cell keeps a plane that lies below −dual on its points. The costs are convex in y, so they
/// lie above their tangent plane at the cell's centre, and the least of the two planes' sum over
/// the cell's box bounds the value from below. The bound is accurate to second order in the cell's
/// size however steep the dual is, so it prunes as well when mass travels far as when it stays
/// near.
class PointTree {
 public:
  /// The most points in a leaf and children of a cell; one block of them is searched with a few
  /// vectors.
  static constexpr int leaf_size = 16;
  static constexpr int fan_out = 8;

  /// The cells of one depth, in blocks of `fan_out`. A block has a row of `fan_out` numbers for the
  /// planes' heights at the centres, and then three for each axis: centre, half width and slope.
  struct Layer {
    int depth;
    std::vector<double> blocks;
  };

  /// `points` are `kd_sorted`, and of unit length for a spherical cost.
  PointTree(const Matrix& points, Cost cost);

  void set_duals(std::span<const double> duals);

  /// Offers `lists` every point that may belong in the list of `node`, which is at `query`.
  void search(const double* query, int node, Shortlists& lists) const;

  [[nodiscard]] int dimension() const { return dimension_; }
  /// Smallest cells first.
  [[nodiscard]] const std::vector<Layer>& layers() const { return layers_; }
  /// A row of `leaf_size` numbers for the duals, and then one for each axis.
  [[nodiscard]] const double* leaf(int index) const { return &leaves_[leaf_offset(index)]; }
  [[nodiscard]] int leaf_start(int index) const {
    return cell_start(points_.rows(), leaf_depth_, index);
  }
  [[nodiscard]] std::size_t block_size() const { return (1 + 3 * dimension_) * fan_out; }

 private:
  [[nodiscard]] std::size_t leaf_offset(int index) const {
    return static_cast<std::size_t>(index) * (1 + dimension_) * leaf_size;
  }
  double* cell(Layer& layer, int index) const {
    return &layer.blocks[index / fan_out * block_size() + index % fan_out];
  }
  void fit_plane(Layer& layer, int index, std::span<const double> duals);

  Eigen::MatrixXd points_;
  Cost cost_;
  int dimension_;
  int leaf_depth_ = 0;
  std::vector<double> leaves_;
  std::vector<Layer> layers_;
  Eigen::ArrayXd residuals_;  ///< Scratch for `fit_plane`, by point.
};

}  // namespace ot::discrete
