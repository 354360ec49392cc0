#pragma once

#include "entropic/dense_ladder.hpp"

namespace ot::entropic {

/// Takes an exponential for every pair in every product. `costs` must outlive both kernels.
std::unique_ptr<Kernel> dense_kernel(const DenseCosts& costs, double epsilon, Precision precision);

/// Keeps a table of the kernel, scaled to suit the last inputs, and makes it again when they have
/// moved too far. Its results are the same to rounding. Not for two threads at once.
std::unique_ptr<Kernel> tabulating_kernel(const DenseCosts& costs, double epsilon);

/// In the logarithm, from the largest entry of a table to the least.
inline constexpr double max_table_range = 330;

/// For a symmetric K = table × exp(bias), where the table's largest entry is 1. It keeps a
/// reference.
std::unique_ptr<Kernel> table_kernel(const Matrix& table, double bias);

}  // namespace ot::entropic
