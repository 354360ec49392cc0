#pragma once

// Lagrangian interpolation of arrays: signals, pictures, environment maps and value functions.

#include <array>
#include <optional>

#include "ot/core/array.hpp"
#include "ot/lagrangian/interpolation.hpp"

namespace ot {

struct GridInterpolationOptions {
  InterpolationOptions interpolation;
  /// On the sphere, an array has rows from the top down and columns once around.
  Space space = Space::euclidean;
  /// Larger arrays are reduced to about this many cells. Finer detail fades where it is.
  Index max_cells = 70'000;
};

/// Linear, or by averaging where it shrinks. The rank stays.
Array resized(const Array& array, const std::vector<std::size_t>& shape);

/// Between arrays of one rank, up to 6. The second is stretched to the shape of the first. What the
/// particles miss is blended linearly, so t = 0 and t = 1 give the arrays back exactly.
class GridInterpolation {
 public:
  /// Throws InputError on bad input.
  GridInterpolation(const Array& from, const Array& to,
                    const GridInterpolationOptions& options = {});

  /// `at` needs this to be `converged`.
  [[nodiscard]] Status status() const { return interpolation_.status; }
  /// If all values have one sign, so has it, and from 0 to 1 its sum is the blend of theirs.
  [[nodiscard]] Array at(double t) const;

 private:
  [[nodiscard]] Array moved(double t) const;

  std::vector<std::size_t> shape_;
  std::vector<std::size_t> reduced_;
  std::optional<Sites> sites_;
  Interpolation interpolation_;
  std::array<Vector, 2> fits_;  ///< What the particles give at each end, and what they miss.
  std::array<Vector, 2> residues_;
  std::array<double, 2> sums_{};
  double sign_ = 0;  ///< That all values have, if any.
};

}  // namespace ot
