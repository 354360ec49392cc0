#pragma once

#include <cmath>
#include <numbers>
#include <string>

#include "ot/semidiscrete/domain.hpp"
#include "support/random.hpp"

namespace ot::test {

inline Matrix lattice_sites(int side, int dimension) {
  const auto count = static_cast<Index>(std::lround(std::pow(side, dimension)));
  return Matrix::NullaryExpr(count, dimension, [&](Index i, Index k) {
    return (i / std::lround(std::pow(side, k)) % side + 0.5) / side;  // NOLINT: whole steps.
  });
}

/// Ordinary and degenerate ones, of a few hundred sites.
inline std::vector<std::pair<std::string, Matrix>> layouts(Random& random, int dimension) {
  const Matrix plain = uniform(random, 300, dimension);
  Matrix round = plain.array() - 0.5;
  round.rowwise().normalize();
  Matrix flat = plain;
  flat.col(1).setConstant(0.25);
  Matrix repeated = plain;
  repeated.bottomRows(200) = plain.topRows(10).replicate(20, 1);
  Matrix clustered = plain;
  clustered.topRows(250) = 1e-3 * plain.topRows(250).array() + 0.3;
  return {{"random", plain},
          {"lattice", lattice_sites(dimension == 2 ? 16 : 6, dimension)},
          {"on a circle or sphere", 0.3 * round.array() + 0.5},
          {"on a slanted line", plain.col(0) * Eigen::RowVectorXd::LinSpaced(dimension, 1, 0.5)},
          {"flat", flat},
          {"repeated", repeated},
          {"clustered", clustered},
          {"far away", 20 * plain.array() + 1000}};
}

inline Grid random_grid(Random& random, const std::vector<std::size_t>& shape, double empty_share) {
  const Matrix values = (uniform(random, checked_cells(shape, ""), 1).array() - empty_share).max(0);
  return {shape, {values.data(), values.data() + values.size()}};
}

inline Domain on_unit_box(const Grid& grid) {
  const Index dimension = std::ssize(grid.shape);
  return Domain::grid(grid, Vector::Zero(dimension), Vector::Ones(dimension));
}

/// A part of the unit circle about (x, 0).
inline Matrix arc(double x, double from, double to, int points) {
  return Matrix::NullaryExpr(points, 2, [&](Index i, Index k) {
    const double angle = std::numbers::pi * (from + (to - from) * i / (points - 1));
    return k == 0 ? x + std::cos(angle) : std::sin(angle);
  });
}

}  // namespace ot::test
