#include "ot/graphics/shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "geometry/separable.hpp"
#include "graphics/shape/budget.hpp"
#include "ot/core/error.hpp"
#include "ot/core/measure.hpp"

namespace ot {
namespace {

using VoxelsPointer = std::shared_ptr<const Voxels>;

/// Of pairs of a value and a mass: the value below which `share` of the mass lies.
double quantile(std::vector<std::pair<double, double>> pairs, double share) {
  std::ranges::sort(pairs);
  double left = 0;
  for (const auto& [value, mass] : pairs) left += share * mass;
  for (const auto& [value, mass] : pairs) {
    left -= mass;
    if (left <= 0) return value;
  }
  return pairs.back().first;
}

/// Scaled to a largest value of 1.
Voxels to_voxels(const Array& grid) {
  if (grid.shape.size() != 3)
    throw InputError(fmt::format("voxels need 3 dimensions, not {}", grid.shape.size()));
  const Vector masses = normalized_masses(grid, "the grid");
  const auto side = [&](int axis) { return static_cast<int>(grid.shape[axis]); };
  return {{{side(0), side(1), side(2)}}, (masses / masses.maxCoeff()).cast<float>()};
}

/// The cut of this kind with a clearance of 0 that takes `share` of the volume.
double clearance_for(const Shape& shape, const Cut& cut, double share) {
  if (!(share > 0 && share < 1)) throw InputError("a cut takes a share between 0 and 1");
  const Voxels voxels = shape.voxelize(shape.lattice(shape::preview_cells));
  std::vector<std::pair<double, double>> pairs;
  voxels.lattice.for_each([&](const Cell& cell, Index at) {
    // Points spread through the cell keep a cut along the lattice from moving in whole cells.
    for (int k = 0; k < 4 && voxels.values[at] > 0; ++k) {
      const Eigen::Array3d turns = static_cast<double>(4 * at + k) *
                                   Eigen::Array3d(0.8191725134, 0.6710436067, 0.5497004779);
      const Point offset = (turns - turns.floor() - 0.5) * voxels.lattice.step;
      pairs.emplace_back(cut.clearance(voxels.lattice.centre(cell) + offset), voxels.values[at]);
    }
  });
  return quantile(std::move(pairs), share);
}

}  // namespace

bool Region::contains(const Point& point) const {
  if (mask && (*mask)[mask->lattice.nearest(point).max(0).min(mask->lattice.size - 1)] < 0.5F)
    return false;
  return std::ranges::all_of(cuts, [&](const Cut& cut) { return cut.clearance(point) > 0; });
}

Voxels Region::coverage(const Lattice& lattice, double sigma) const {
  // This smooth step is a Gaussian's integral to 1%, and at no blur is about a cell wide.
  const double width = lattice.step * std::max(4.2 * sigma, 1.3);
  Voxels result = tabulate(lattice, [&](const Point& point) {
    double share = 1;
    for (const Cut& cut : cuts) {
      const double t = std::clamp(0.5 + cut.clearance(point) / width, 0.0, 1.0);
      share = std::min(share, t * t * (3 - 2 * t));
    }
    return static_cast<float>(share);
  });
  if (!mask) return result;
  const double ratio = lattice.step / mask->lattice.step;
  // On the mask's own cells this takes each as it is.
  const double spread = std::max(sigma * ratio, ratio == 1 ? 0.1 : 0.4 * std::max(ratio, 1.0));
  using geometry::Separable;
  result.values *=
      Separable(mask->lattice, lattice, spread, Separable::Border::repeat).apply(mask->values);
  return result;
}

Shape::Shape(Mesh mesh)
    : form_(MeshSolid(std::move(mesh))), bounds_(std::get<MeshSolid>(form_).bounds()) {}

Shape::Shape(const Array& grid) {
  Voxels voxels = to_voxels(grid);
  // A density's peak may be far above its body.
  std::vector<std::pair<double, double>> bins(1024);
  for (const float value : voxels.values) {
    auto& [top, mass] = bins[static_cast<int>(1023 * std::sqrt(value))];
    top = std::max<double>(top, value);
    mass += value;
  }
  voxels.values /= static_cast<float>(quantile(std::move(bins), 0.8));
  bounds_ = voxels.bounds(0.02F);
  if (bounds_.sizes().minCoeff() < 1.5) throw InputError("the shape is flat: one cell thick");
  form_ = std::make_shared<Voxels>(std::move(voxels));
}

Shape Shape::within(Region region) const {
  Shape rest = *this;
  region.cuts.insert(region.cuts.end(), region_.cuts.begin(), region_.cuts.end());
  if (!region.mask) {
    region.mask = region_.mask;
  } else if (region_.mask) {
    Voxels both = Region{{}, region_.mask}.coverage(region.mask->lattice);
    both.values *= region.mask->values;
    region.mask = std::make_shared<Voxels>(std::move(both));
  }
  rest.region_ = std::move(region);
  return rest;
}

const Lattice* Shape::grid() const {
  const auto* voxels = std::get_if<VoxelsPointer>(&form_);
  return voxels != nullptr ? &(*voxels)->lattice : nullptr;
}

double Shape::distance_to_faces(const Point& point) const {
  const auto* mesh = std::get_if<MeshSolid>(&form_);
  return mesh != nullptr ? mesh->distance(point) : 0;
}

Lattice Shape::lattice(double cells) const {
  const Lattice wanted = shape::lattice_of_cells(bounds_, cells, 2);
  return grid() != nullptr && wanted.step < 1.15 ? shape::window(*grid(), bounds_, 3) : wanted;
}

Voxels Shape::voxelize(const Lattice& lattice, const Progress& progress) const {
  Voxels result = voxelize_whole(Eigen::Affine3d::Identity(), lattice, progress);
  if (!region_.is_everything()) result.values *= region_.coverage(lattice).values;
  return result;
}

Voxels Shape::voxelize_whole(const Eigen::Affine3d& placement, const Lattice& lattice,
                             const Progress& progress) const {
  if (const auto* voxels = std::get_if<VoxelsPointer>(&form_))
    return resample(**voxels, placement, lattice);
  return std::get<MeshSolid>(form_).voxelize(placement, lattice, progress);
}

Region region_of(const Array& mask) {
  if (std::ranges::count(mask.values, 0.0) == std::ssize(mask.values))
    throw InputError("the mask marks nothing as observed");
  Voxels voxels = to_voxels(mask);
  voxels.values = (voxels.values > 0).cast<float>();
  return {{}, std::make_shared<Voxels>(std::move(voxels))};
}

Region region_of(const Shape& closed) {
  return {{}, std::make_shared<Voxels>(closed.voxelize(closed.lattice(4e6)))};
}

Cut plane_cut(const Shape& shape, const Point& direction, double share) {
  if (!(direction.norm() > 0)) throw InputError("a plane needs a direction");
  Cut cut{shape.bounds().center(), direction.normalized()};
  cut.point -= clearance_for(shape, cut, share) * cut.normal;
  return cut;
}

Cut ball_cut(const Shape& shape, const Point& centre, double share) {
  Cut cut{centre, Point::Zero(), shape.bounds().diagonal().norm()};
  cut.radius += clearance_for(shape, cut, share);
  return cut;
}

}  // namespace ot
