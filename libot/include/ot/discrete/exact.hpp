#pragma once

// Exact optimal transport: the plan of least total cost between two discrete measures.
//
// Choose it when you need a sparse plan, a one-to-one matching or the true cost. `converged` means
// optimal over all pairs, to about 1e-14 of the largest potential. Masses are scaled to sum to 1
// and may be zero. The result is the same on every run and at any thread count. Bad input throws
// InputError.

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "ot/core/cost.hpp"
#include "ot/core/measure.hpp"
#include "ot/core/progress.hpp"
#include "ot/core/transport.hpp"

namespace ot {

/// The most points, cells, rows or columns on one side.
inline constexpr Index max_exact_size = 5'000'000;

struct ExactOptions {
  /// Stop with `Status::iteration_limit` rather than exceed this many simplex pivots.
  std::int64_t max_iterations = std::numeric_limits<std::int64_t>::max();
  Progress progress;
};

/// Between point clouds of one dimension, in memory linear in the points.
/// Two clouds of the same size with equal masses give a one-to-one matching: entry i of the plan
/// holds source i.
Transport exact(const Cloud& source, const Cloud& target, Cost cost = Cost::sqeuclidean,
                const ExactOptions& options = {});

/// Between grids of one rank; their shapes may differ. The plan numbers cells in row-major order.
Transport exact(const Grid& source, const Grid& target, Cost cost = Cost::sqeuclidean,
                const ExactOptions& options = {});

/// With a row of `costs` for each source and a column for each target. Costs may be negative.
/// Empty masses mean equal ones.
Transport exact_matrix(const MatrixView& costs, const Vector& source_masses = {},
                       const Vector& target_masses = {}, const ExactOptions& options = {});

/// With costs computed on demand, in memory linear in the masses. `cost` is called several times
/// for each pair, from several threads at once, and must always return the same value for a pair.
Transport exact_function(const std::function<double(int source, int target)>& cost,
                         const Vector& source_masses, const Vector& target_masses,
                         const ExactOptions& options = {});

struct Arc {
  int source = 0;
  int target = 0;
  double cost = 0;
};

/// With only the listed pairs allowed. Of repeated pairs the cheapest counts.
Transport exact_arcs(std::span<const Arc> arcs, const Vector& source_masses,
                     const Vector& target_masses, const ExactOptions& options = {});

}  // namespace ot
