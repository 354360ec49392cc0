// Thirion's demons: each observed edge pulls the model's towards it, and the pulls are averaged
// over a window. They fade out in the missing region, where there are none.

#include "graphics/shape/bend.hpp"

#include <array>

#include "core/parallel.hpp"
#include "graphics/shape/budget.hpp"

namespace ot::shape {
namespace {

constexpr int rounds = 6;
constexpr double window_cells = 2.5;

/// The root gives thin parts nearly the say of thick ones.
Voxels softened(const Voxels& voxels) {
  Voxels soft = blurred(voxels, 1);
  soft.values = (soft.values + 0.1F).sqrt() - std::sqrt(0.1F);
  return soft;
}

}  // namespace

Voxels bent_to(const Observation& observation, const Voxels& model) {
  const double cells = std::min(100'000.0, 0.4 * static_cast<double>(model.lattice.count()));
  const Lattice lattice = lattice_of_cells(model.lattice.bounds(), std::max(cells, 1000.0), 2);
  const auto coarse = [&](const Voxels& fine) {
    return resample(fine, Eigen::Affine3d::Identity(), lattice);
  };
  const Voxels target = softened(coarse(observation.solid));
  const Voxels source = coarse(model);
  const Eigen::ArrayXf coverage =
      Region{{}, std::make_shared<Voxels>(observation.coverage)}.coverage(lattice).values;
  const Voxels zero{lattice, Eigen::ArrayXf::Zero(lattice.count())};
  std::array shifts{zero, zero, zero};
  for (int round = 0; round < rounds; ++round) {
    Voxels moved{lattice, coverage};
    lattice.for_each([&](const Cell& cell, Index at) {
      const Point shift(shifts[0].values[at], shifts[1].values[at], shifts[2].values[at]);
      moved.values[at] *= source.at(lattice.centre(cell) + shift);
    });
    moved = softened(moved);
    const Eigen::ArrayXf difference = target.values - moved.values;
    moved.values = (moved.values + target.values) / 2;
    const std::array slopes{slope(moved, 0), slope(moved, 1), slope(moved, 2)};
    const Eigen::ArrayXf steepness = slopes[0].square() + slopes[1].square() + slopes[2].square();
    const Eigen::ArrayXf trust =
        coverage.square() / (steepness + 0.25F * difference.square() + 1e-3F);
    const Eigen::ArrayXf total = blurred({lattice, trust * steepness}, window_cells).values + 0.05F;
    parallel_for(3, 1, [&](int axis) {
      const Voxels pulls = blurred({lattice, trust * difference * slopes[axis]}, window_cells);
      shifts[axis].values += static_cast<float>(lattice.step) * pulls.values / total;
    });
  }
  return tabulate(model.lattice, [&](const Point& point) {
    if (observation.coverage[model.lattice.nearest(point)] >= 1) return 0.0F;
    return model.at(point + Point(shifts[0].at(point), shifts[1].at(point), shifts[2].at(point)));
  });
}

}  // namespace ot::shape
