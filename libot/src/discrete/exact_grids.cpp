// Exact transport between grids.

#include "discrete/checks.hpp"
#include "ot/discrete/graph.hpp"

namespace ot {
namespace {

/// An arc of length 1 each way between neighbouring cells.
std::vector<Arc> lattice(const Grid& grid) {
  std::vector<Arc> arcs;
  const int cells = static_cast<int>(grid.values.size());
  int stride = cells;
  for (const std::size_t extent : grid.shape) {
    const int size = static_cast<int>(extent);
    stride /= size;
    for (int cell = 0; cell < cells; ++cell) {
      if (cell / stride % size + 1 == size) continue;
      arcs.push_back({cell, cell + stride, 1});
      arcs.push_back({cell + stride, cell, 1});
    }
  }
  return arcs;
}

}  // namespace

Transport exact(const Grid& source, const Grid& target, Cost cost, const ExactOptions& options) {
  discrete::check_size(std::ssize(source.values), "source");
  discrete::check_size(std::ssize(target.values), "target");
  const auto [from, to] = to_clouds(source, target, cost);
  // City-block distances are path lengths in the lattice, but LEMON cannot stop part of the way.
  const bool may_stop = options.progress.stop.stop_possible() ||
                        options.max_iterations != ExactOptions{}.max_iterations;
  if (cost == Cost::cityblock && source.shape == target.shape && source.shape.size() > 1 &&
      !may_stop) {
    return exact_graph(lattice(source), from.masses, to.masses);
  }
  return exact(from, to, cost, options);
}

}  // namespace ot
