#include "graphics/shape/family.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "graphics/shape/budget.hpp"
#include "ot/core/error.hpp"

namespace ot {
namespace {

using namespace shape;

constexpr int default_resolution = 128;
/// A surface moves by a small part of a cell within this L1 error.
constexpr double surface_tolerance = 4e-3;

GridSupport support_of(const Lattice& lattice, double blur, const Device& device) {
  const auto sides = lattice.size.cast<std::size_t>();
  return {{sides.x(), sides.y(), sides.z()}, blur, device};
}

Density to_density(const Barycenter& barycenter, const Lattice& lattice, double blur) {
  if (barycenter.status != Status::converged) return {barycenter.status};
  return {Status::converged, {lattice, barycenter.masses.cast<float>()}, blur};
}

void check_memory(const Lattice& fine, std::size_t members, double limit) {
  const auto cells = static_cast<double>(fine.count());
  const double bytes = cells * (66 * static_cast<double>(members) + 80);
  if (bytes <= limit && cells <= 0x1p30) return;
  const double ratio = std::cbrt(std::min(limit / bytes, 0x1p30 / cells));
  throw InputError(fmt::format(
      "a resolution of {} needs {:.1f} GB for {} shapes, past the memory limit; {} would fit",
      fine.size.maxCoeff(), bytes / 1e9, members, std::floor(0.97 * ratio * fine.size.maxCoeff())));
}

}  // namespace

ShapeFamily::ShapeFamily(std::vector<Shape> members, const FamilyOptions& options)
    : state_(std::make_unique<State>()) {
  if (members.empty()) throw InputError("a family needs at least one shape");
  if (options.resolution != 0 && (options.resolution < 16 || options.resolution > 1024))
    throw InputError(fmt::format("the resolution is from 16 to 1024, not {}", options.resolution));
  if (!(options.blur >= 0.25 && options.blur <= 16))
    throw InputError(fmt::format("the blur is from 0.25 to 16 cells, not {}", options.blur));
  const Lattice* grid = members[0].grid();
  const bool one_grid = std::ranges::all_of(members, [&](const Shape& member) {
    return grid != nullptr && member.grid() != nullptr && *member.grid() == *grid;
  });
  State& state = *state_;
  for (const Shape& member : members) {
    Eigen::Affine3d placement(options.rotation);
    if (!one_grid && !options.keeps_coordinates) {
      placement.scale(1 / member.bounds().sizes().maxCoeff()).translate(-member.bounds().center());
    }
    state.placements.push_back(placement);
    state.bounds.extend(member.bounds().transformed(placement));
  }

  const int resolution = options.resolution > 0 ? options.resolution
                         : one_grid             ? grid->size.maxCoeff()
                                                : default_resolution;
  const double longest = state.bounds.sizes().maxCoeff();
  const double margin = std::min(2.5 * options.blur, resolution / 6.0);
  state.fine = one_grid
                   ? Lattice::around(state.bounds, 1.0 * grid->size.maxCoeff() / resolution,
                                     std::ceil(margin))
                   : Lattice::around(state.bounds, longest / (resolution - 2 * margin), margin);
  if (one_grid && options.rotation.isIdentity()) {
    state.shared_grid = *grid;
    const Box used = state.fine.bounds().intersection(grid->bounds());
    if (state.fine.step == 1) state.fine = window(*grid, used, 0);
  }
  check_memory(state.fine, members.size(), options.memory_limit);
  state.blur = options.blur;
  state.device = options.device;
  state.members = std::move(members);
}

ShapeFamily::ShapeFamily(ShapeFamily&&) noexcept = default;
ShapeFamily& ShapeFamily::operator=(ShapeFamily&&) noexcept = default;
ShapeFamily::~ShapeFamily() = default;

Lattice ShapeFamily::State::lattice_for(double cells) const {
  const Lattice wanted = lattice_of_cells(bounds, cells, 2);
  return wanted.step < 1.15 * fine.step ? fine : wanted;
}

const std::vector<Voxels>& ShapeFamily::State::working() {
  if (!working_.empty()) return working_;
  const Lattice lattice = lattice_for(working_cells);
  std::vector<Voxels> all(members.size());
  parallel_for(static_cast<int>(all.size()), 1, [&](int s) {
    all[s] = members[s].voxelize_whole(placements[s], lattice);
    if (!(all[s].values.sum() > 0))
      throw InputError(fmt::format("shape {} is too small beside the others to be seen", s + 1));
  });
  return working_ = std::move(all);
}

Level ShapeFamily::State::make_level(double cells) {
  const Lattice lattice = lattice_for(cells);
  std::vector<Vector> masses;
  for (const Voxels& member : working()) {
    Vector& own = masses.emplace_back(
        resample(member, Eigen::Affine3d::Identity(), lattice).values.cast<double>());
    own /= own.sum();
  }
  const double sigma = lattice == fine ? blur : std::max(blur * fine.step / lattice.step, 0.8);
  return {lattice, sigma, masses, BarycenterSolver(support_of(lattice, sigma, device), masses)};
}

Level& ShapeFamily::State::coarse() {
  return coarse_ ? *coarse_ : coarse_.emplace(make_level(coarse_cells));
}

Level& ShapeFamily::State::preview() {
  return preview_ ? *preview_ : preview_.emplace(make_level(preview_cells));
}

const Voxels* ShapeFamily::State::full(Index member, const Progress& progress) {
  full_.resize(members.size());
  if (full_[member].values.size() > 0) return &full_[member];
  progress.report(0, "Voxelising");
  Voxels voxels = members[member].voxelize_whole(placements[member], fine, progress);
  if (progress.cancelled()) return nullptr;
  voxels.values /= static_cast<float>(voxels.values.cast<double>().sum());
  return &(full_[member] = std::move(voxels));
}

const std::vector<Voxels>& ShapeFamily::members() {
  return state_->working();
}

Density ShapeFamily::barycenter(const Vector& weights, Detail detail, const Progress& progress) {
  State& state = *state_;
  const Vector shares = normalized_masses(weights, std::ssize(state.members), "weights");
  BarycenterOptions options{.tolerance = surface_tolerance, .progress = progress};
  if (detail == Detail::preview) {
    Level& level = state.preview();
    options.tolerance *= 3;
    return to_density(level.solver.solve(shares, options), level.lattice, level.blur);
  }
  std::vector<Vector> masses;
  std::vector<double> used;
  for (Index s = 0; s < shares.size(); ++s) {
    if (shares[s] == 0) continue;
    const Voxels* member = state.full(s, progress);
    if (member == nullptr) return {Status::cancelled};
    masses.emplace_back(member->values.cast<double>());
    used.push_back(shares[s]);
  }
  BarycenterSolver solver(support_of(state.fine, state.blur, state.device), masses);
  masses.clear();
  return to_density(solver.solve(Eigen::Map<Vector>(used.data(), std::ssize(used)), options),
                    state.fine, state.blur);
}

Density ShapeFamily::linear_blend(const Vector& weights, Detail detail, const Progress& progress) {
  State& state = *state_;
  const Vector shares = normalized_masses(weights, std::ssize(state.members), "weights");
  const Lattice& lattice = detail == Detail::full ? state.fine : state.working()[0].lattice;
  Voxels sum{lattice, Eigen::ArrayXf::Zero(lattice.count())};
  for (Index s = 0; s < shares.size(); ++s) {
    if (shares[s] == 0) continue;
    const Voxels* member = detail == Detail::full ? state.full(s, progress) : &state.working()[s];
    if (member == nullptr) return {Status::cancelled};
    sum.values +=
        static_cast<float>(shares[s] / member->values.cast<double>().sum()) * member->values;
  }
  return {Status::converged, std::move(sum)};
}

}  // namespace ot
