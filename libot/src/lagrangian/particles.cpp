#include "ot/lagrangian/particles.hpp"

#include <fmt/format.h>

#include "lagrangian/lumps.hpp"
#include "lagrangian/neighbours.hpp"
#include "ot/core/error.hpp"

namespace ot {
namespace lagrangian {

Particles lumps_of(const Sites& sites, const Vector& values, const Vector& importance, int count) {
  const std::vector<std::vector<int>> groups = split_evenly(sites.points(), importance, count);
  const auto size = std::ssize(groups);
  Particles lumps{Matrix::Zero(size, sites.points().cols()), Vector(size), Vector::Zero(size)};
  for (Index k = 0; k < size; ++k) {
    double volume = 0;
    double total = 0;
    for (const int i : groups[k]) {
      lumps.centres.row(k) += importance[i] * sites.points().row(i);
      lumps.masses[k] += values[i] * sites.volumes()[i];
      volume += sites.volumes()[i];
      total += importance[i];
    }
    lumps.centres.row(k) /= total;
    if (sites.space() == Space::sphere) {
      if (lumps.centres.row(k).isZero(1e-9))
        lumps.centres.row(k) = sites.points().row(groups[k][0]);
      lumps.centres.row(k).normalize();
    }
    lumps.widths[k] = std::pow(volume, 1.0 / sites.dimension());
  }
  return lumps;
}

}  // namespace lagrangian

namespace {

using namespace lagrangian;
using Leaf = SiteTree::Leaf;

/// Values below this share of the largest get no particles.
constexpr double negligible = 1e-6;

void set_widths(Particles& particles, const Sites& sites, int rank, bool grouped) {
  const SiteTree centres(particles.centres, sites.space());
  // Particles that stand for several sites lie unevenly, and must overlap more to leave no ripples.
  const double share = grouped ? 0.85 : 0.7;
  for (Index k = 0; k < particles.widths.size(); ++k) {
    const double side = particles.widths[k];
    const double distance =
        neighbour_distance(centres, &particles.centres(k, 0), rank, 1.25 * side);
    particles.widths[k] = share * std::max(distance, 0.8 * side);
  }
}

/// Non-negative least squares by projected Gauss-Seidel, from the masses that the particles have.
/// The smooth part of the error goes first, so the masses do not start to oscillate.
void fit_masses(Particles& particles, const SiteTree& tree, const Vector& values,
                double tolerance) {
  const Index count = particles.masses.size();
  std::vector<int> starts{0};
  std::vector<int> leaves;
  std::vector<Leaf> entries;
  entries.reserve(8 * count);
  Eigen::ArrayXf norms = Eigen::ArrayXf::Zero(count);
  Eigen::ArrayXf heights(count);
  std::vector<Leaf> residue = tree.to_leaves(values);
  for (Index k = 0; k < count; ++k) {
    heights[k] = static_cast<float>(particles.masses[k] * tree.height(particles.widths[k]));
    tree.for_leaves(&particles.centres(k, 0), SiteTree::reach * particles.widths[k],
                    [&](int leaf, const Leaf& squares) {
                      if (squares.minCoeff() >= 1) return;
                      const Leaf& entry = entries.emplace_back(SiteTree::bell(squares));
                      leaves.push_back(leaf);
                      norms[k] += entry.square().sum();
                      residue[leaf] -= heights[k] * entry;
                    });
    starts.push_back(static_cast<int>(leaves.size()));
  }
  const double exact = 1e-10 * values.squaredNorm();
  for (double before = HUGE_VAL;;) {
    double error = 0;
    for (const Leaf& leaf : residue) error += leaf.square().sum();
    if (!(error < (1 - tolerance) * before && error > exact)) break;
    before = error;
    for (Index k = 0; k < count; ++k) {
      // A particle that barely reaches a site would need any mass to matter there.
      if (norms[k] < 0.01F) continue;
      Leaf products = Leaf::Zero();
      for (int e = starts[k]; e < starts[k + 1]; ++e) products += entries[e] * residue[leaves[e]];
      const float change = std::max(products.sum() / norms[k], -heights[k]);
      if (change == 0) continue;
      heights[k] += change;
      for (int e = starts[k]; e < starts[k + 1]; ++e) residue[leaves[e]] -= change * entries[e];
    }
  }
  for (Index k = 0; k < count; ++k)
    particles.masses[k] = heights[k] / tree.height(particles.widths[k]);
}

}  // namespace

Particles fit_particles(const Sites& sites, const Vector& values, const Vector& importance,
                        const ParticleOptions& options) {
  if (values.size() != sites.size() || !values.allFinite())
    throw InputError(fmt::format("a function needs {} finite values", sites.size()));
  if (importance.size() > 0 && (importance.size() != sites.size() || !importance.allFinite()))
    throw InputError(fmt::format("the importance needs {} finite values", sites.size()));
  if (options.max_particles < 1 || options.neighbour < 0 || !(options.tolerance > 0))
    throw InputError("particles need a positive count and tolerance");
  const double peak = values.maxCoeff();
  if (!(peak > 0)) return {Matrix(0, sites.points().cols())};
  const Vector scaled = values.cwiseMax(0) / peak;
  const Vector weights =
      (scaled.array() > negligible)
          .select(
              importance.size() > 0
                  ? Vector(importance.cwiseMax(1e-9 * importance.maxCoeff() + 1e-300))
                  : Vector((scaled.array() * sites.volumes().array() / sites.volumes().maxCoeff())
                               .pow(2.0 / 3)),
              0);
  Particles particles = lumps_of(sites, scaled, weights, options.max_particles);
  set_widths(particles, sites, options.neighbour > 0 ? options.neighbour : 2 * sites.dimension(),
             particles.masses.size() < (weights.array() > 0).count());
  fit_masses(particles, sites.tree(), scaled, options.tolerance);
  particles.masses *= peak;
  return particles;
}

}  // namespace ot
