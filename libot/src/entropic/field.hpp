#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <numeric>
#include <vector>

#include "core/parallel.hpp"
#include "ot/core/cost.hpp"
#include "ot/core/matrix.hpp"

namespace ot::entropic {

/// A number for each point or cell, most often a logarithm.
using Field = Eigen::ArrayXd;

/// Stands for log 0. Unlike −∞ it survives subtraction and a product with 0.
inline constexpr double log_zero = -1e200;

constexpr bool is_log_zero(double value) {
  return value < -1e150;
}

/// Single precision leaves errors of about 1e-6 in a kernel's logarithms, and is twice as fast.
enum class Precision { single, full };

constexpr Precision precision_for(double tolerance) {
  return tolerance >= 1e-5 ? Precision::single : Precision::full;
}

/// Pointwise steps work on chunks of this many, which stay in the cache.
inline constexpr Index chunk_size = 2048;
using Chunk = Eigen::Array<double, Eigen::Dynamic, 1, 0, chunk_size, 1>;

/// Calls body(start, count) for each chunk of [0, size), and adds up what it returns in an order
/// that does not depend on the threads.
template <class Body>
auto sum_chunks(Index size, const Body& body) {
  if (size <= chunk_size) return body(Index{0}, size);
  using Sum = decltype(body(size, size));
  std::vector<Sum> sums((size + chunk_size - 1) / chunk_size);
  parallel_for(static_cast<int>(sums.size()), 4, [&](int k) {
    sums[k] = body(k * chunk_size, std::min(chunk_size, size - k * chunk_size));
  });
  return std::accumulate(sums.begin(), sums.end(), Sum{});
}

template <class Body>
void for_chunks(Index size, const Body& body) {
  sum_chunks(size, [&](Index start, Index count) {
    body(start, count);
    return 0.0;
  });
}

/// In place, with SIMD. The logarithm of 0 is `log_zero`, and the exponential of that is 0.
void exponentiate(double* values, Index count);
void take_logarithms(double* values, Index count);

/// log Σ exp. It overwrites the values.
double log_sum_exp(double* values, Index count, Precision precision);

/// The costs from `point` to each row of `others`, with SIMD. The cost is not a spherical one.
void fill_distances(const double* point, const Eigen::ArrayXXd& others, Cost cost, Field& out);

Field exp_of(Field logs);
Field log_of(Field values);

}  // namespace ot::entropic
