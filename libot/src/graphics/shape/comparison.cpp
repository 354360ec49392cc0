// With M the blurred region, the blurred scan is close to M × the blurred whole. That fails only
// beside the region's edge, so both sides are weighted by M² as well.

#include "graphics/shape/comparison.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "entropic/field.hpp"
#include "geometry/separable.hpp"
#include "graphics/shape/budget.hpp"

namespace ot::shape {
namespace {

using geometry::Separable;

/// Of a typical cell's mass, added to both sides. It bounds what a part that one of them lacks
/// costs.
constexpr double kl_floor = 0.03;
constexpr double least_softness = 0.5;

Separable laying(const Lattice& model, const Overlay& overlay, const Lattice& onto) {
  const Lattice posed = overlay.pose(model);
  return {posed, onto, overlay.softness * std::max(1.0, onto.step / posed.step)};
}

}  // namespace

SoftScan::SoftScan(const Voxels& scan, double step, double blur) : sigma(std::hypot(blur, 0.8)) {
  voxels.lattice = Lattice::around(scan.bounds(0.02F), step, 2.5 * sigma);
  const double spread = std::max(sigma * step / scan.lattice.step, 0.4);
  voxels.values = Separable(scan.lattice, voxels.lattice, spread).apply(scan.values);
}

Comparison::Comparison(const SoftScan& scan, Region region, Lattice model, Loss loss)
    : scan_(scan), region_(std::move(region)), model_(std::move(model)), loss_(loss) {}

void Comparison::make_room(const Pose& pose) {
  const Box needed = pose(model_.bounds());
  if (target_.size() > 0 && lattice_.bounds().contains(needed)) return;
  const Lattice& own = scan_.voxels.lattice;
  lattice_ = own.grown_to(window(own, needed, 1).bounds());
  const Field coverage = region_.coverage(lattice_, scan_.sigma).values.cast<double>();
  const Field trust = coverage.square();
  model_weights_ = trust * coverage;
  target_.resize(coverage.size());
  const Cell offset = own.nearest(lattice_.origin);
  lattice_.for_each(
      [&](const Cell& cell, Index at) { target_[at] = trust[at] * scan_.voxels[cell + offset]; });
  target_ /= target_.sum();
  typical_ = target_.square().sum();
  log_target_ = entropic::log_of(target_ + kl_floor * typical_);
}

Comparison::Seen Comparison::see(const Field& model, const Overlay& overlay) const {
  Field masses = laying(model_, overlay, lattice_).apply(model) * model_weights_;
  const double total = masses.sum() + 1e-12;
  masses /= total;
  return {std::move(masses), total};
}

double Comparison::measure(const Field& seen, Field& slope) const {
  if (loss_ == Loss::l2) {
    slope = (seen - target_) / typical_;
    return slope.square().sum() * typical_ / 2;
  }
  const double floor = kl_floor * typical_;
  slope = entropic::log_of(seen + floor) - log_target_;
  // The last term is 0 unless the model has all but left the region.
  return ((seen + floor) * slope).sum() + 10 * (1 - seen.sum());
}

Comparison::Value Comparison::value_of(double loss, const Seen& seen, const Pose& pose) const {
  return {loss, seen.total * std::pow(lattice_.step / (pose.scale * model_.step), 3)};
}

Closeness Comparison::with_gradient(const Vector& model, const Overlay& overlay) {
  make_room(overlay.pose);
  const Seen seen = see(model, overlay);
  Field slope;
  const double loss = measure(seen.masses, slope);
  const double mean = (slope * seen.masses).sum();
  return {loss, laying(model_, overlay, lattice_)
                    .apply_transposed(model_weights_ * (slope - mean) / seen.total)};
}

Comparison::Value Comparison::align(const Vector& model, Overlay& overlay, bool moves, int steps) {
  const Field masses = model;
  const Point centre = model_.bounds().center();
  const double reach = model_.size.maxCoeff() / 2.0;
  const double most_softness = 1.3 * scan_.sigma;
  // A change of 1 moves some edge by about a cell.
  const auto changed = [&](Overlay from, const Vector& change) {
    from.softness += change[0];
    if (!moves) return from;
    const Point anchor = from.pose(centre) + lattice_.step * change.segment<3>(1);
    from.pose.scale *= std::exp(change[4] / reach);
    from.pose.shift = anchor - from.pose.scale * centre;
    return from;
  };
  const int count = moves ? 5 : 1;
  Field slope;
  for (double damping = 1e-3;; --steps) {
    make_room(overlay.pose);
    const Seen seen = see(masses, overlay);
    const Value value = value_of(measure(seen.masses, slope), seen, overlay.pose);
    if (steps == 0) return value;

    constexpr double nudge = 1e-4;
    Eigen::MatrixXd jacobian(seen.masses.size(), count);
    parallel_for(count, 1, [&](int k) {
      const Overlay nudged = changed(overlay, nudge * Vector::Unit(count, k));
      jacobian.col(k) = (see(masses, nudged).masses - seen.masses) / nudge;
    });
    Vector gradient = jacobian.transpose() * slope.matrix();
    if (loss_ == Loss::l2) {
      jacobian /= std::sqrt(typical_);
    } else {
      jacobian.array().colwise() *= (seen.masses + kl_floor * typical_).rsqrt();
    }
    Eigen::MatrixXd curvature = jacobian.transpose().lazyProduct(jacobian);
    if (gradient[0] > 0 ? overlay.softness <= least_softness : overlay.softness >= most_softness) {
      gradient[0] = 0;
      curvature.row(0).setZero();
      curvature.col(0).setZero();
    }
    const double unit = curvature.trace() / count + 1e-12;
    for (;; damping = std::max(8 * damping, 0.02)) {
      Vector change = -(curvature + damping * unit * Eigen::MatrixXd::Identity(count, count))
                           .ldlt()
                           .solve(gradient);
      change /= std::max(1.0, change.lpNorm<Eigen::Infinity>() / 1.5);
      if (!(-gradient.dot(change) > 2e-4 * value.loss + 1e-8)) return value;
      Overlay trial = changed(overlay, change);
      trial.softness = std::clamp(trial.softness, least_softness, most_softness);
      if (measure(see(masses, trial).masses, slope) < value.loss) {
        overlay = trial;
        break;
      }
    }
    damping /= 4;
  }
}

}  // namespace ot::shape
