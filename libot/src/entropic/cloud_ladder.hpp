#pragma once

#include "entropic/kernel.hpp"

namespace ot::entropic {

/// The squared distance between clouds through a lattice of `midway_places`, in time linear in the
/// points. Null unless that is safe and faster than visiting all pairs, as it is for many points in
/// few dimensions under a wide kernel.
std::unique_ptr<Ladder> lattice_ladder(const Matrix& sources, const Matrix& targets,
                                       double epsilon);

}  // namespace ot::entropic
