#pragma once

#include "entropic/kernel.hpp"

namespace ot::entropic {

/// The squared distance between clouds through a lattice, in time linear in the points. Each entry
/// of the kernel is right to a small part of `tolerance`, however small the entry. Null unless that
/// is faster than visiting all pairs, as it is for many points in up to three dimensions.
std::unique_ptr<Ladder> lattice_ladder(const Matrix& sources, const Matrix& targets, double epsilon,
                                       double tolerance);

}  // namespace ot::entropic
