// Fast sweeping (Zhao, 2005) from the cells next to the surface.

#include <algorithm>
#include <cmath>

#include "ot/geometry/voxels.hpp"

namespace ot {
namespace {

constexpr float far = 1e9F;

/// The distance of a cell whose nearest neighbours along the axes have these.
float beyond(float a, float b, float c) {
  const float low = std::min({a, b, c});
  const float high = std::max({a, b, c}) - low;
  const float middle = std::max(std::min(a, b), std::min(std::max(a, b), c)) - low;
  if (middle >= 1) return low + 1;
  const float two = (middle + std::sqrt(2 - middle * middle)) / 2;
  if (two <= high) return low + two;
  const float sum = middle + high;
  return low + (sum + std::sqrt(sum * sum - 3 * (middle * middle + high * high - 1))) / 3;
}

}  // namespace

Voxels signed_distances(const Voxels& solid) {
  const Lattice& lattice = solid.lattice;
  // A border of far cells spares the sweeps their bounds checks.
  const Lattice padded{lattice.size + 2};
  const std::array strides{padded.index({1, 0, 0}), padded.index({0, 1, 0}), Index{1}};
  Eigen::ArrayXf depths = Eigen::ArrayXf::Constant(padded.count(), far);
  std::vector<char> fixed(padded.count(), 0);
  lattice.for_each([&](const Cell& cell, Index at) {
    for (int axis = 0; axis < 3; ++axis) {
      if (cell[axis] == 0) continue;
      const Index before = at - lattice.index(Eigen::Vector3i::Unit(axis));
      if ((solid.values[at] > 0.5F) == (solid.values[before] > 0.5F)) continue;
      const Index here = padded.index(cell + 1);
      depths[here] = std::abs(2 * solid.values[at] - 1);
      depths[here - strides[axis]] = std::abs(2 * solid.values[before] - 1);
      fixed[here] = fixed[here - strides[axis]] = 1;
    }
  });
  const auto nth = [&](int sweep, int axis, int k) {
    return (sweep >> axis & 1) != 0 ? lattice.size[axis] - k : k + 1;
  };
  for (int sweep = 0; sweep < (lattice.size.z() > 1 ? 8 : 4); ++sweep) {
    for (int x = 0; x < lattice.size.x(); ++x) {
      for (int y = 0; y < lattice.size.y(); ++y) {
        Index at = padded.index({nth(sweep, 0, x), nth(sweep, 1, y), nth(sweep, 2, 0)});
        for (int z = 0; z < lattice.size.z(); ++z, at += sweep < 4 ? 1 : -1) {
          const auto along = [&](int axis) {
            return std::min(depths[at - strides[axis]], depths[at + strides[axis]]);
          };
          const std::array near{along(0), along(1), along(2)};
          float reached = 0;
          for (const float depth : near) {
            const float rise = std::max(depths[at] - depth, 0.0F);
            reached += rise * rise;
          }
          if (reached > 1.01F && fixed[at] == 0) depths[at] = beyond(near[0], near[1], near[2]);
        }
      }
    }
  }
  Voxels result{lattice, Eigen::ArrayXf(lattice.count())};
  lattice.for_each([&](const Cell& cell, Index at) {
    result.values[at] = static_cast<float>(solid.values[at] > 0.5F ? -lattice.step : lattice.step) *
                        depths[padded.index(cell + 1)];
  });
  return result;
}

}  // namespace ot
