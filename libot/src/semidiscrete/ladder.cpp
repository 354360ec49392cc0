// The coarse-to-fine start. Heights are a convex function of the sites whose slope is twice the
// cell's place, so each coarse cell gives a paraboloid for the sites around it.

#include <Eigen/LU>
#include <cmath>

#include "core/parallel.hpp"
#include "semidiscrete/newton.hpp"

namespace ot::semidiscrete {
namespace {

/// Heights whose cells are those of the sites, moved and scaled to match the density.
void spread_over_region(Diagram& diagram, const Vector& targets) {
  Point mean = Point::Zero();
  for (int i = 0; i < diagram.size(); ++i) mean += targets[i] * diagram.sites[i];
  double variance = 1e-100;
  for (int i = 0; i < diagram.size(); ++i)
    variance += targets[i] * (diagram.sites[i] - mean).squaredNorm();
  const Region& region = diagram.region();
  const double scale = region.spread / std::sqrt(variance);
  for (int i = 0; i < diagram.size(); ++i) {
    const Point offset = diagram.sites[i] - mean;
    diagram.heights[i] = (2 * region.mean + scale * offset).dot(offset);
  }
}

/// How a cell's centroid changes with its site, from its neighbours on the support.
Eigen::Matrix3d stretch_at(const Diagram& diagram, int site) {
  Eigen::Matrix3d spread = Eigen::Matrix3d::Zero();
  Eigen::Matrix3d joint = Eigen::Matrix3d::Zero();
  for (const Diagram::Facet& facet : diagram.facets(site)) {
    if (diagram[facet.site].mass == 0) continue;
    const Point way = diagram.sites[facet.site] - diagram.sites[site];
    const Point image = diagram[facet.site].centroid - diagram[site].centroid;
    // Neighbours across a gap, on either side, count for little.
    const double weight = facet.mass / (way.squaredNorm() * image.squaredNorm() + 1e-100);
    spread += weight * way * way.transpose();
    joint += weight * image * way.transpose();
  }
  if (!(spread.trace() > 0)) return Eigen::Matrix3d::Identity();
  const Eigen::Matrix3d ridge = 0.005 * Eigen::Matrix3d::Identity();
  const Eigen::Matrix3d stretch =
      (joint + joint.trace() * ridge) * (spread + spread.trace() * ridge).inverse();
  return (stretch + stretch.transpose()) / 2;
}

/// A blend of the paraboloids of a site's parent and its neighbours. One whose tangent plane is far
/// below the others is across a tear, and counts for little.
double height_at(const Point& site, int parent, const Diagram& coarse,
                 const std::vector<Eigen::Matrix3d>& stretches) {
  const auto for_models = [&](const auto& visit) {
    const auto offer = [&](int k) {
      if (coarse[k].mass == 0) return;
      const Point offset = site - coarse.sites[k];
      visit(k, offset, coarse.heights[k] + 2 * coarse[k].centroid.dot(offset));
    };
    offer(parent);
    for (const Diagram::Facet& facet : coarse.facets(parent)) offer(facet.site);
  };
  double highest = -HUGE_VAL;
  double variance = HUGE_VAL;
  double nearest = HUGE_VAL;
  for_models([&](int k, const Point&, double tangent) {
    highest = std::max(highest, tangent);
    variance = std::min(variance, coarse[k].covariance.trace());
    if (k != parent)
      nearest = std::min(nearest, (coarse.sites[k] - coarse.sites[parent]).squaredNorm());
  });
  const double slack = 4 * std::sqrt(nearest * variance);
  double total = 0;
  double rise = 0;
  for_models([&](int k, const Point& offset, double tangent) {
    const double far = offset.squaredNorm() / nearest + 0.25;
    const double weight = std::exp((tangent - highest) / slack) / (far * far * far);
    total += weight;
    rise += weight * (tangent - highest + offset.dot(stretches[k] * offset));
  });
  // Too high only empties this cell, but too low would empty many.
  return total > 0 ? highest + std::max(rise / total, 0.0) : coarse.heights[parent];
}

void refine(const Diagram& coarse, int family, Diagram& fine) {
  std::vector<Eigen::Matrix3d> stretches(coarse.size());
  parallel_for(coarse.size(), 256, [&](int k) { stretches[k] = stretch_at(coarse, k); });
  parallel_for(fine.size(), 1024, [&](int i) {
    fine.heights[i] = height_at(fine.sites[i], i / family, coarse, stretches);
  });
}

}  // namespace

Outcome balance_from_coarse(Diagram& diagram, const Vector& targets, const Goal& goal) {
  const int family = 1 << diagram.region().dimension();
  if (diagram.size() <= 12 * family) {
    spread_over_region(diagram, targets);
    return balance(diagram, targets, goal);
  }
  {
    const int count = (diagram.size() + family - 1) / family;
    Vector masses = Vector::Zero(count);
    std::vector<Point> centres(count, Point::Zero());
    for (int i = 0; i < diagram.size(); ++i) {
      masses[i / family] += targets[i];
      centres[i / family] += targets[i] * diagram.sites[i];
    }
    for (int k = 0; k < count; ++k) centres[k] /= masses[k];
    Diagram coarse(diagram.region(), std::move(centres));
    const Outcome outcome =
        balance_from_coarse(coarse, masses, {0.3, goal.max_steps, goal.progress.part(0, 0.25)});
    if (outcome.status == Status::cancelled) return outcome;
    refine(coarse, family, diagram);
  }
  return balance(diagram, targets, {goal.tolerance, goal.max_steps, goal.progress.part(0.25, 1)});
}

}  // namespace ot::semidiscrete
