#pragma once

#include <array>

#include "fluid/poisson.hpp"

namespace ot::fluid {

/// The dual problem on one grid: the φ that gains most between the ends, with ∂φ/∂t + ½ |∇φ|² ≤ 0.
/// The mass is the multiplier of that bound. It is solved by Douglas and Rachford's splitting,
/// between a Poisson equation and a projection on the bound in each cell.
///
/// φ is at the cells' centres and the steps' ends. The bound holds in the middle of each step, with
/// the squares of the slopes averaged over a cell's faces, so the scheme is of second order and has
/// no checkerboard modes.
class Level {
 public:
  /// The ends are in a unit in which usual densities are near 1, and `spacing` in one in which
  /// usual speeds are. The start is a guess of the densities and potentials.
  Level(Plane source, Plane target, const Eigen::Array2f& spacing,
        std::vector<Plane> start_densities, std::vector<Plane> start_potentials);

  /// Returns the relative residual.
  double iterate();

  /// The mean of the squared speed, by mass.
  [[nodiscard]] double cost() const { return cost_; }

  std::vector<Plane> densities;   ///< In the middle of each step.
  std::vector<Plane> potentials;  ///< At the steps' ends.

 private:
  struct Sums {
    double residual = 0;
    double size = 0;
    double energy = 0;
    double mass = 0;
  };
  /// A rate, and then the slopes over the faces before and after a cell on each axis, over √2.
  static constexpr int parts = 5;

  Sums sweep(int step, bool first);

  Plane source_;
  Plane target_;
  Eigen::Array2f spacing_;
  SpaceTimePoisson poisson_;
  /// For each step, a row of each part for each row of the grid.
  std::vector<Plane> state_;
  std::vector<Plane> rates_;    ///< What each step adds to the next right-hand side, with a sign
  std::vector<Plane> spreads_;  ///< and without.
  bool started_ = false;
  double cost_ = 0;
};

}  // namespace ot::fluid
