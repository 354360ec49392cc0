// A Gaussian is the convolution of three: a narrow one from the points to a lattice, a wide one
// across the lattice, and the narrow one again. The sums over the lattice stand for integrals of
// Gaussians, so they have one relative error for all pairs.

#include "entropic/cloud_ladder.hpp"

#include <numbers>

#include "discrete/sites.hpp"
#include "entropic/dense_ladder.hpp"
#include "entropic/footprints.hpp"
#include "entropic/grid_ladder.hpp"

namespace ot::entropic {
namespace {

constexpr double max_places = 1 << 23;
/// In multiplications: a place in one pass across the lattice, and a pair without and with a table.
constexpr double place_cost = 200;
constexpr double pair_cost = 20;
constexpr double tabulated_pair_cost = 6;

class LatticeKernel final : public HostKernel {
 public:
  LatticeKernel(const SortedCloud& sources, const SortedCloud& targets, const Lattice& lattice,
                double variance, Precision precision)
      : sources_(sources, lattice), targets_(targets, lattice) {
    const double wide = variance - 2 * lattice.variance;
    across_ = grid_kernel(lattice.axes, lattice.axes, wide, precision);
    for (const Axis& axis : lattice.axes) {
      bias_ += std::log(axis.step * axis.step / (2 * std::numbers::pi * lattice.variance) *
                        std::sqrt(variance / wide));
    }
  }

  void sum_rows(const Field& on_targets, Field& out) const override {
    run(targets_, sources_, on_targets, out);
  }
  void sum_columns(const Field& on_sources, Field& out) const override {
    run(sources_, targets_, on_sources, out);
  }

 private:
  void run(const Footprints& from, const Footprints& to, const Field& in, Field& out) const {
    Buffer places;
    across_->to_targets(Buffer(from.spread(in), nullptr), places);
    out = to.gather(places.field()) + bias_;
  }

  Footprints sources_;
  Footprints targets_;
  std::unique_ptr<Kernel> across_;
  double bias_ = 0;
};

class LatticeLadder final : public Ladder {
 public:
  LatticeLadder(const Matrix& sources, const Matrix& targets, double epsilon, double tolerance)
      : low_(sources.colwise().minCoeff().cwiseMin(targets.colwise().minCoeff())),
        extent_(sources.colwise().maxCoeff().cwiseMax(targets.colwise().maxCoeff()) - low_),
        sources_(sorted(sources, targets)),
        targets_(sorted(targets, sources)),
        epsilons_(annealing(epsilon, extent_.squaredNorm())),
        // The objective errs by ε times the kernel's error, so a wide kernel must be the more
        // exact.
        tolerance_(tolerance * std::min(1.0, extent_.squaredNorm() / (50 * epsilon))) {}

  [[nodiscard]] int levels() const override { return static_cast<int>(epsilons_.size()); }
  [[nodiscard]] double epsilon(int level) const override { return epsilons_[level]; }
  [[nodiscard]] std::unique_ptr<Kernel> kernel(int level, Precision precision) const override {
    if (level == 0) precision = std::max(precision, precision_for(tolerance_));
    return std::make_unique<LatticeKernel>(sources_, targets_, cheapest(level).first,
                                           epsilon(level) / 2, precision);
  }

  /// With its cost. The narrower the first Gaussian, the fewer places a point needs, and the more
  /// the lattice has.
  [[nodiscard]] std::pair<Lattice, double> cheapest(int level) const {
    // Sampling a Gaussian and cutting it off each err by e^−digits.
    const double digits = level > 0 ? 12 : std::clamp(5.5 - std::log(tolerance_), 12.0, 32.0);
    std::pair<Lattice, double> best{{}, HUGE_VAL};
    for (double share = 0.25; share > 1e-4; share /= 2) {
      const double variance = share * epsilon(level) / 2;
      const double spread = std::sqrt(variance * (1 - share));
      const double step = std::numbers::pi * spread * std::sqrt(2 / digits);
      Lattice lattice{{}, variance, share, spread * std::sqrt(2 * digits)};
      for (const double length : extent_) {
        const double count = std::min((length + 2 * lattice.margin) / step + 2, max_places + 1);
        lattice.axes.push_back({static_cast<int>(count), -lattice.margin, step});
      }
      double cost = lattice.places() * place_cost * static_cast<double>(extent_.size());
      if (lattice.places() > max_places || cost >= best.second) break;
      cost += cheapest_batches(sources_, lattice).cost + cheapest_batches(targets_, lattice).cost;
      if (cost < best.second) {
        best = {lattice, cost};
      } else if (std::isfinite(best.second)) {
        break;
      }
    }
    return best;
  }

 private:
  [[nodiscard]] SortedCloud sorted(const Matrix& points, const Matrix& others) const {
    discrete::Sites sites = discrete::kd_sorted(discrete::make_sites(
        discrete::Side::source, points.rowwise() - low_,
        Vector::Constant(points.rows(), 1 / static_cast<double>(points.rows()))));
    return {std::move(sites.points), std::move(sites.ids), others.colwise().minCoeff() - low_,
            others.colwise().maxCoeff() - low_};
  }

  Eigen::RowVectorXd low_;
  Eigen::RowVectorXd extent_;
  SortedCloud sources_;
  SortedCloud targets_;
  std::vector<double> epsilons_;
  double tolerance_;
};

}  // namespace

std::unique_ptr<Ladder> lattice_ladder(const Matrix& sources, const Matrix& targets, double epsilon,
                                       double tolerance) {
  const Index pairs = sources.rows() * targets.rows();
  if (sources.cols() > 3 || pairs < 100'000) return nullptr;
  auto ladder = std::make_unique<LatticeLadder>(sources, targets, epsilon, tolerance);
  const double dense =
      static_cast<double>(pairs) * (pairs > max_table_entries ? pair_cost : tabulated_pair_cost);
  for (int level = 0; level < ladder->levels(); ++level) {
    if (!(ladder->cheapest(level).second < dense)) return nullptr;
  }
  return ladder;
}

}  // namespace ot::entropic
