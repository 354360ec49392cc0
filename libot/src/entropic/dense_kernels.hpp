#pragma once

#include "entropic/dense_ladder.hpp"

namespace ot::entropic {

/// Takes an exponential for every pair in every product. `costs` must outlive both kernels.
std::unique_ptr<Kernel> dense_kernel(const DenseCosts& costs, double epsilon, Precision precision);

/// Keeps a table of the kernel, scaled to suit the last inputs, and makes it again when they have
/// moved too far. Its results are the same to rounding. Not for two threads at once.
std::unique_ptr<Kernel> tabulating_kernel(const DenseCosts& costs, double epsilon);

}  // namespace ot::entropic
