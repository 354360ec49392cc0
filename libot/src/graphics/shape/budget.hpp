#pragma once

#include "ot/geometry/voxels.hpp"

namespace ot::shape {

/// About this many cells serve each purpose, whatever the proportions of the shapes.
inline constexpr double coarse_cells = 9'000;
inline constexpr double preview_cells = 60'000;
inline constexpr double working_cells = 200'000;

/// The lattice around a box that has about this many cells, its margins included.
inline Lattice lattice_of_cells(const Box& box, double cells, double margin) {
  double step = box.sizes().maxCoeff() / 400;
  while (static_cast<double>(Lattice::around(box, step, margin).count()) > cells) step *= 1.01;
  return Lattice::around(box, step, margin);
}

/// The cells of `lattice` that reach `margin` cells past a box. They may go beyond `lattice`.
inline Lattice window(const Lattice& lattice, const Box& box, int margin) {
  const Cell low = lattice.nearest(box.min().array() + 1e-6 * lattice.step) - margin;
  const Cell high = lattice.nearest(box.max().array() - 1e-6 * lattice.step) + margin;
  return {high - low + 1, lattice.centre(low), lattice.step};
}

}  // namespace ot::shape
