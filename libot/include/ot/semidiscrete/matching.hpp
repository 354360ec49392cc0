#pragma once

// Symmetrised semi-discrete transport: shapes cut into power cells of equal mass, so that cell i of
// one goes to cell i of every other.

#include <cstdint>
#include <span>

#include "ot/core/progress.hpp"
#include "ot/core/status.hpp"
#include "ot/semidiscrete/power_diagram.hpp"

namespace ot {

inline constexpr int max_matched_cells = 10'000'000;

struct MatchingOptions {
  int cells = 5000;
  int rounds = 3;           ///< How often the sites move. More straighten the tears.
  double tolerance = 1e-2;  ///< Of each cell's mass, relative.
  std::uint64_t seed = 0;
  Progress progress;
};

/// One shape's cells, with the sites and weights that make them.
struct Partition {
  Matrix sites;
  Vector weights;
  PowerDiagram cells;
};

/// Unless `status` is `converged`, it is empty.
struct [[nodiscard]] CellMatching {
  Status status = Status::converged;
  std::vector<Partition> sides;

  /// Each cell's centroid in the barycenter with these weights, one a row.
  [[nodiscard]] Matrix barycenter(const Vector& weights) const;
  /// The mean squared distance between matched centroids. It nears that of the shapes from below.
  [[nodiscard]] double cost(int first = 0, int second = 1) const;
};

/// In turn, each shape's sites move to the weighted mean of the other shapes' centroids, and its
/// cells are solved again. Every turn lowers the cost of the cells' barycenter with these
/// `weights`, which are equal by default; with two shapes they make no difference. Cells come to
/// lie on one side of a tear, in both directions. The same seed gives the same result at any thread
/// count. Throws InputError on fewer than two shapes, unlike dimensions or bad options.
CellMatching match_cells(std::span<const Domain> shapes, const Vector& weights = {},
                         const MatchingOptions& options = {});

struct [[nodiscard]] BlueNoise {
  Status status = Status::converged;
  Matrix points;  ///< One a row. Empty unless `status` is `converged`.
};

/// Capacity-constrained sampling: `options.cells` points, each the centroid of a power cell of
/// equal mass.
BlueNoise blue_noise(const Domain& density, const MatchingOptions& options = {.rounds = 15});

}  // namespace ot
