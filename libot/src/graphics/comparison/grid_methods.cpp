// The methods that give densities directly.

#include <Eigen/LU>

#include "core/knot.hpp"
#include "graphics/comparison/base.hpp"
#include "ot/discrete/line.hpp"
#include "ot/entropic/barycenter.hpp"
#include "ot/entropic/sinkhorn.hpp"
#include "ot/fluid/fluid.hpp"
#include "ot/gaussian/gaussian.hpp"
#include "ot/radon/barycenter.hpp"

namespace ot::comparison {
namespace {

/// Each cell of the first distribution goes to map(its number).
template <class Map>
std::vector<Shipment> shipments_by(const Problem& problem, const Map& map) {
  std::vector<Shipment> moves;
  for (Index cell = 0; cell < problem.masses[0].size(); ++cell) {
    if (const double mass = problem.masses[0][cell]; mass > 0)
      moves.push_back({problem.place(cell), map(cell), mass});
  }
  return moves;
}

class Entropic final : public Base {
 public:
  Entropic(Problem given, bool debiased)
      : Base(std::move(given)),
        debiased_(debiased),
        solver_(GridSupport{problem.grids[0].shape, problem.options.blur, problem.options.device},
                problem.masses) {}

  Coupling coupling() override {
    const EntropicTransport found = sinkhorn(problem.grids[0], problem.grids[1], Cost::sqeuclidean,
                                             {.epsilon = 2 * std::pow(problem.options.blur, 2),
                                              .tolerance = 1e-4,
                                              .wants_map = true,
                                              .wants_plan = problem.on_line(),
                                              .wants_divergence = debiased_,
                                              .progress = {problem.options.progress.stop},
                                              .device = problem.options.device});
    if (!holds(found.status)) return {};
    Coupling result{debiased_ ? std::max(found.divergence, 0.0) : found.cost};
    for (const auto& [i, j, mass] : found.plan)
      result.moves.push_back({problem.place(i), problem.place(j), mass});
    if (!problem.on_line())
      result.moves =
          shipments_by(problem, [&](Index cell) { return Eigen::Vector2d(found.map.row(cell)); });
    return result;
  }

 private:
  Vector solve(const Vector& weights) override {
    Barycenter found = solver_.solve(weights, {.debiased = debiased_,
                                               .tolerance = problem.tolerance(0.5, 1e-3),
                                               .progress = {problem.options.progress.stop}});
    holds(found.status);
    return std::move(found.masses);
  }

  bool debiased_;
  BarycenterSolver solver_;
};

class Radon final : public Base {
 public:
  explicit Radon(Problem given) : Base(std::move(given)) {
    if (!problem.on_line()) solver_.emplace(problem.grids);
  }

  Coupling coupling() override { return {scaled_sliced_cost(problem)}; }

 private:
  Vector solve(const Vector& weights) override {
    if (!solver_) return barycenter_on_line(problem.masses, weights);
    const RadonBarycenter found =
        solver_->solve(weights, {.inverse = {.tolerance = problem.tolerance(0.5, 1e-4)}});
    holds(found.status);
    return found.masses.reshaped<Eigen::RowMajor>().cast<double>();
  }

  std::optional<RadonBarycenters> solver_;
};

class Flow final : public Base {
 public:
  explicit Flow(Problem given)
      : Base(std::move(given)),
        flow_(fluid_transport(problem.grids[0], problem.grids[1],
                              {.steps = problem.on_line() ? 128 : 32,
                               .tolerance = problem.tolerance(0.05, 1e-3),
                               .progress = problem.options.progress})) {
    holds(flow_.status);
  }

  /// Each cell's centre is carried along.
  Coupling coupling() override {
    if (status != Status::converged) return {};
    Coupling result{flow_.cost,
                    shipments_by(problem, [&](Index cell) { return problem.place(cell); })};
    const std::array sides{static_cast<int>(problem.rows), static_cast<int>(problem.columns)};
    constexpr int steps = 128;
    for (int k = 0; k < steps; ++k) {
      const Array velocity = flow_.velocity((k + 0.5) / steps);
      for (Shipment& move : result.moves) {
        const std::array knots{Knot::clamped(move.to[0], sides[0]),
                               Knot::clamped(move.to[1], sides[1])};
        for_corners(knots, sides, [&](std::size_t cell, double weight) {
          move.to += weight / steps * Eigen::Vector2d(&velocity.values[2 * cell]);
        });
      }
    }
    return result;
  }

 private:
  Vector solve(const Vector& weights) override {
    const Grid grid = flow_.density(weights[1]);
    return Vector::Map(grid.values.data(), std::ssize(grid.values));
  }

  Fluid flow_;
};

class Gaussians final : public Base {
 public:
  Gaussians(Problem given, Technique technique) : Base(std::move(given)), technique_(technique) {
    // A cell's mass is spread over it, so no covariance is singular.
    for (const Grid& grid : problem.grids)
      fits_.emplace_back(fit_gaussian(to_cloud(grid))).covariance.diagonal().array() += 1.0 / 12;
  }

  Coupling coupling() override {
    if (technique_ != Technique::gaussian) return {};
    const AffineMap map = gaussian_map(fits_[0], fits_[1]);
    return {gaussian_cost(fits_[0], fits_[1]), shipments_by(problem, [&](Index cell) {
              return Eigen::Vector2d(map.matrix * problem.place(cell) + map.shift);
            })};
  }

 private:
  Vector solve(const Vector& weights) override {
    const GaussianBarycenter found =
        technique_ == Technique::gaussian
            ? gaussian_barycenter(fits_, weights)
            : GaussianBarycenter{.gaussian = technique_ == Technique::fisher
                                                 ? fisher_geodesic(fits_[0], fits_[1], weights[1])
                                                 : exponential_mean(fits_, weights)};
    if (!holds(found.status)) return {};
    const Eigen::Matrix2d precision = Eigen::Matrix2d(found.gaussian.covariance).inverse();
    const Eigen::ArrayXd depths =
        Eigen::ArrayXd::NullaryExpr(problem.masses[0].size(), [&](Index cell) {
          const Eigen::Vector2d offset = problem.place(cell) - found.gaussian.mean;
          return offset.dot(precision * offset) / 2;
        });
    return (depths.minCoeff() - depths).exp();
  }

  Technique technique_;
  std::vector<Gaussian> fits_;
};

}  // namespace

std::unique_ptr<Interpolator> grid_method(Technique technique, Problem problem) {
  if (technique == Technique::radon) return std::make_unique<Radon>(std::move(problem));
  if (technique == Technique::fluid) return std::make_unique<Flow>(std::move(problem));
  if (technique >= Technique::gaussian)
    return std::make_unique<Gaussians>(std::move(problem), technique);
  return std::make_unique<Entropic>(std::move(problem), technique == Technique::debiased);
}

}  // namespace ot::comparison
