#pragma once

// A narrow Gaussian between scattered points and the places of a lattice.

#include <array>

#include "entropic/convolution.hpp"

namespace ot::entropic {

/// A point y needs the places within `margin` of y + share × (x − y), for every x in the other
/// cloud's box.
struct Lattice {
  std::vector<Axis> axes;  ///< One to three.
  double variance = 0;
  double share = 0;
  double margin = 0;

  [[nodiscard]] double places() const;
};

/// Points in the order of a k-d tree, and the box of the cloud that they are compared with.
struct SortedCloud {
  Matrix points;
  std::vector<int> origin;  ///< Each one's number in the caller's order.
  Eigen::RowVectorXd other_low;
  Eigen::RowVectorXd other_high;
};

/// Neighbouring points, and the box of places that they need. It always has three axes: fewer
/// dimensions leave the leading ones a single place.
struct Batch {
  int first = 0;
  int count = 0;
  std::array<int, 3> start{0, 0, 0};
  std::array<int, 3> size{1, 1, 1};
};

struct Batches {
  std::vector<Batch> all;
  /// Of one product, in multiplications. Infinite if a Gaussian would leave the range of doubles.
  double cost = 0;
};

Batches cheapest_batches(const SortedCloud& cloud, const Lattice& lattice);

/// Both products take and give logarithms, of any range.
class Footprints {
 public:
  /// It keeps a reference to `cloud`.
  Footprints(const SortedCloud& cloud, const Lattice& lattice);

  [[nodiscard]] Field spread(const Field& on_points) const;
  [[nodiscard]] Field gather(const Field& on_places) const;

 private:
  const SortedCloud& cloud_;
  std::array<int, 3> size_{1, 1, 1};
  std::vector<Batch> batches_;
  /// By batch and axis, the Gaussian from each point to each place, padded with zeros.
  std::vector<std::array<Matrix, 3>> factors_;
};

}  // namespace ot::entropic
