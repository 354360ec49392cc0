#pragma once

#include <array>

#include "ot/geometry/voxels.hpp"

namespace ot::geometry {

/// A linear map between two lattices that treats each axis alone.
class Separable {
 public:
  /// What lies beyond the cells of `from`.
  enum class Border { zero, repeat };

  /// Each cell of `to` takes the mean of `from` under a Gaussian of `sigma` cells of `from`. The
  /// result is smooth in the lattices' positions and in sigma. Below 0.4 cells it looks blocky.
  Separable(const Lattice& from, const Lattice& to, double sigma, Border border = Border::zero);

  template <class T>
  [[nodiscard]] Eigen::ArrayX<T> apply(const Eigen::ArrayX<T>& values) const;
  [[nodiscard]] Eigen::ArrayXd apply_transposed(const Eigen::ArrayXd& values) const;

 private:
  struct Tap {
    int from;
    int to;
    double weight;
  };

  template <class T>
  [[nodiscard]] Eigen::ArrayX<T> run(const Eigen::ArrayX<T>& values, bool transposed) const;

  Cell from_size_;
  Cell to_size_;
  std::array<std::vector<Tap>, 3> taps_;
};

}  // namespace ot::geometry
