#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ot/core/matrix.hpp"

namespace ot::discrete {

/// Mass in whole units, so that pivots are exact and the anti-cycling rule holds.
using Flow = std::int64_t;

/// The mass of one unit of flow.
inline constexpr double unit_mass = 0x1p-62;

/// Masses that sum to 1, in units. Equal masses stay equal and positive ones stay positive.
std::vector<Flow> to_flows(const Vector& masses);

/// A bound on the flow that `to_flows` can misplace among `count` masses.
constexpr Flow rounding_dust(Index count) {
  return 4096 + count;
}

enum class Side { source, target };

/// Some of the sources or targets, or clusters of them.
struct Sites {
  Side side = Side::source;
  std::vector<int> ids;  ///< The caller's index of each site, or of a cluster's heaviest member.
  Matrix points;         ///< Sites that are near here have similar costs. It may have no columns.
  std::vector<Flow> masses;

  [[nodiscard]] int size() const { return static_cast<int>(ids.size()); }
};

/// One site for each of `masses`, which sum to 1.
Sites make_sites(Side side, Matrix points, const Vector& masses);

Sites select(const Sites& sites, const std::vector<int>& indices);

/// Where a cell starts when `count` sites are halved `depth` times.
constexpr int cell_start(Index count, int depth, int cell) {
  return static_cast<int>(count * cell >> depth);
}

/// Reorders the sites so that the runs between `cell_start`s are the cells of a k-d tree.
Sites kd_sorted(const Sites& sites);

/// One site for each run [starts[k], starts[k + 1]), at its centre of mass.
Sites merge_runs(const Sites& sites, std::span<const int> starts);

}  // namespace ot::discrete
