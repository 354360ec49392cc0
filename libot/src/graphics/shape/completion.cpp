#include <algorithm>
#include <cmath>

#include "graphics/shape/bend.hpp"
#include "graphics/shape/budget.hpp"
#include "ot/core/error.hpp"
#include "ot/graphics/shape_completion.hpp"

namespace ot {
namespace {

/// The share of a cell that is filled, where values are about 1 inside and `level` on the surface.
Eigen::ArrayXf occupancy(const Eigen::ArrayXf& values, float level) {
  return (0.5F + (values - level) / (2 * std::min(level, 0.35F))).max(0).min(1);
}

/// The level, up to `highest`, that fills this volume of cells, each counted by its weight.
float level_for(const Eigen::ArrayXf& values, const Eigen::ArrayXf& weights, double volume,
                float highest) {
  constexpr int bins = 1024;
  constexpr float top = 2;
  Eigen::ArrayXd counts = Eigen::ArrayXd::Zero(bins + 1);
  for (Index i = 0; i < values.size(); ++i)
    counts[static_cast<int>(std::clamp(values[i], 0.0F, top) / top * bins)] += weights[i];
  const Eigen::ArrayXf centres = Eigen::ArrayXf::LinSpaced(bins + 1, 0, top);
  float level = highest;
  while (level > 0.1F && (counts * occupancy(centres, level).cast<double>()).sum() < volume)
    level -= 0.005F;
  return level;
}

}  // namespace

Lattice completion_lattice(const Shape& damaged, const Density& density, const Pose& pose,
                           Detail detail) {
  const Box model = pose(density.masses.bounds(0.15F * density.masses.values.maxCoeff()));
  const Lattice posed = pose(density.masses.lattice);
  Lattice lattice = detail == Detail::full && damaged.grid() != nullptr
                        ? damaged.grid()->grown_to(model)
                        : shape::window(posed, model.merged(damaged.bounds()), 2);
  if (lattice.size.cast<double>().prod() > 0x1p30)
    throw InputError("the completed shape would have more than 2^30 cells");
  return lattice;
}

Voxels solid_of(const Density& density, const Pose& pose, const Observation& observation) {
  Voxels sharp{pose(density.masses.lattice), density.masses.values};
  sharp.values *= sharp.values.sum() / sharp.values.square().sum();
  if (density.blur > 0) {
    // Blur makes thin parts faint, so each value counts against the typical one around it.
    const double reach = 1.5 * density.blur + 0.5;
    const Eigen::ArrayXf around = blurred({sharp.lattice, sharp.values.square()}, reach).values /
                                  (blurred(sharp, reach).values + 1e-6F);
    sharp.values /= around.max(0.6F);
    // It also rounds edges, which this undoes in part.
    sharp.values += 0.7F * (sharp.values - blurred(sharp, density.blur).values);
  }
  Voxels solid = resample(sharp, Eigen::Affine3d::Identity(), observation.solid.lattice);
  const double volume = observation.solid.values.min(1).cast<double>().sum();
  // In a blurred density, a higher level would eat thin parts.
  const float highest = density.blur > 0 ? 0.75F : 1.2F;
  const float level = level_for(solid.values, observation.coverage.values, volume, highest);
  // As in a mesh's voxels, the share falls over two cells, which leaves no ripples on the surface.
  Eigen::ArrayXf steepness = slope(solid, 0).square();
  for (const int axis : {1, 2}) steepness += slope(solid, axis).square();
  solid.values = (0.5F + (solid.values - level) / (2 * steepness.sqrt().max(0.1F))).max(0).min(1);
  return solid;
}

Voxels complete(const Observation& observation, const Voxels& model) {
  const Eigen::ArrayXf& kept = observation.solid.values;
  Voxels solid = shape::bent_to(observation, model);
  solid.values = (kept + (1 - observation.coverage.values).max(0) * solid.values).min(1);
  const Eigen::ArrayXi labels = label_parts(solid, 0.5F);
  // A part stays if any of it was observed, or if it is large.
  Eigen::ArrayXd worth = Eigen::ArrayXd::Zero(labels.maxCoeff() + 1);
  const double enough = 0.02 * static_cast<double>((labels > 0).count());
  for (Index i = 0; i < labels.size(); ++i) worth[labels[i]] += kept[i] > 0.5F ? enough : 1;
  for (Index i = 0; i < labels.size(); ++i) {
    if (labels[i] > 0 && worth[labels[i]] < enough) solid.values[i] = kept[i];
  }
  return solid;
}

double missing_overlap(const Voxels& a, const Voxels& b, const Voxels& coverage) {
  const auto missing = coverage.values < 0.5F;
  const Index both = (missing && a.values > 0.5F && b.values > 0.5F).count();
  const Index either = (missing && (a.values > 0.5F || b.values > 0.5F)).count();
  return either > 0 ? static_cast<double>(both) / static_cast<double>(either) : 1;
}

}  // namespace ot
