#pragma once

#include <array>
#include <vector>

#include "ot/core/plane.hpp"

namespace ot {

/// Solves the screened Poisson equation −Δu + weights × u = right by multigrid. Δ is the five-point
/// Laplacian, with no flow through the borders. It keeps its memory from one problem to the next.
class ScreenedPoisson {
 public:
  /// Fill this with weights that are not negative, and not all 0. Then call `prepare`.
  Plane& weights() { return levels_[0].weights; }
  void prepare();

  /// One cycle, which leaves about a tenth of the error where the weights are smooth.
  void estimate(const Plane& right, Plane& solution);
  /// In (0, 1], for each pixel: how strongly Δ ties it to the next in its row, and in its column.
  using Links = std::array<Plane, 2>;

  /// Goes on from `solution`, or from 0 if it is empty. Each step costs little more than a cycle,
  /// and gains about as much for any weights. Weak `links` need more steps.
  void solve(const Plane& right, Plane& solution, int steps, const Links* links = nullptr);

 private:
  struct Level {
    Plane weights;
    Plane solution;
    Plane right;
    Plane scratch;
  };
  void cycle(std::size_t index, const Plane& right, Plane& solution, bool from_zero);

  std::vector<Level> levels_{1};
  Plane residual_;
  Plane guess_;
  Plane direction_;
  Plane response_;
};

}  // namespace ot
