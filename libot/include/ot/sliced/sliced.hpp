#pragma once

// Sliced transport: point clouds of any dimension, compared and moved along one line at a time.
//
// Choose it for millions of points or many dimensions. It is not optimal transport: its cost is at
// most the true one over the dimension, and its matchings are only close to optimal. The work is
// set by the options, so the status is `converged` or `cancelled`. The same seed gives the same
// result at any thread count. Bad input throws InputError.

#include <cstdint>
#include <span>

#include "ot/core/measure.hpp"
#include "ot/core/progress.hpp"
#include "ot/core/transport.hpp"

namespace ot {

struct SlicedOptions {
  int directions = 100;
  /// Every source point goes to a target point of its own, and the other targets are left out
  /// (Bonneel and Coeurjolly, 2019). The clouds have no masses, and the source is not the larger.
  bool partial = false;
  std::uint64_t seed = 0;
  Progress progress;
};

struct [[nodiscard]] SlicedCost {
  Status status = Status::converged;
  double cost = Transport::unknown;  ///< The mean over directions of the squared 1-D distance.
};

struct [[nodiscard]] MovedPoints {
  Status status = Status::converged;
  Matrix points;  ///< One a row. Empty if cancelled.
};

/// Unit vectors, one a row: evenly spaced in the plane, and otherwise random orthonormal bases.
Matrix slice_directions(int count, Index dimension, std::uint64_t seed = 0);

SlicedCost sliced_cost(const Cloud& source, const Cloud& target, const SlicedOptions& options = {});

/// Moves the source's points along each direction in turn, to the mean of the target's mass of the
/// same rank, until they are spread as the target is.
MovedPoints sliced_match(const Cloud& source, const Cloud& target,
                         const SlicedOptions& options = {});

/// The same with histograms in place of sorting, several times faster. Points within 1/2000 of the
/// clouds' width move alike, so it suits bounded data, such as colours. It is never partial.
MovedPoints sliced_match_binned(const Cloud& source, const Cloud& target,
                                const SlicedOptions& options = {});

struct SlicedBarycenterOptions {
  Index points = 0;  ///< By default, as many as the largest cloud has.
  int iterations = 40;
  std::uint64_t seed = 0;
  Progress progress;
};

/// Points of equal mass that minimise Σ weight × sliced cost, by stochastic gradient descent.
/// Weights are scaled to sum to 1, and empty means equal.
MovedPoints sliced_barycenter(std::span<const Cloud> clouds, const Vector& weights = {},
                              const SlicedBarycenterOptions& options = {});

}  // namespace ot
