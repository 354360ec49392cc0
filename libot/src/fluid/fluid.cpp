#include <fmt/format.h>
#include <fmt/ranges.h>

#include <Eigen/SparseCore>
#include <cmath>

#include "core/knot.hpp"
#include "core/parallel.hpp"
#include "fluid/level.hpp"
#include "ot/core/error.hpp"

namespace ot {
namespace {

using Weights = Eigen::SparseMatrix<float, Eigen::RowMajor>;

/// Linear interpolation from `from` cells to `to` over the same length.
Weights interpolation(Index to, Index from) {
  Weights weights(to, from);
  weights.reserve(Eigen::VectorXi::Constant(to, 2));
  for (Index i = 0; i < to; ++i) {
    const Knot knot =
        Knot::clamped((static_cast<double>(i) + 0.5) * from / to - 0.5, static_cast<int>(from));
    for (const int k : {0, 1})
      weights.coeffRef(i, knot.at[k]) += static_cast<float>(knot.weight[k]);
  }
  return weights;
}

/// A flow in the finest grid's cells, whose densities have the mean of the ends'.
struct Flow {
  std::vector<Plane> densities;
  std::vector<Plane> potentials;
  double cost = 0;
  Status status = Status::converged;
  double error = 0;
  int iterations = 0;
};

Flow solve(const Plane& source, const Plane& target, const Eigen::Array2f& extent,
           const FluidOptions& options, const Progress& progress) {
  const Index rows = source.rows();
  const Index columns = source.cols();
  const Eigen::Array2f spacing = extent / Eigen::Array2f(rows, columns);
  Flow flow;
  if (std::max(rows, columns) > 12) {
    const auto halved = [&](Index side) {
      return 2 * side > std::max(rows, columns) ? (side + 1) / 2 : side;
    };
    const Weights down = interpolation(rows, halved(rows));
    const Weights across = interpolation(columns, halved(columns));
    const auto reduced = [&](const Plane& plane) -> Plane {
      const Plane sums = (down.transpose() * plane.matrix() * across).array();
      return sums * (plane.mean() / sums.mean());
    };
    flow = solve(reduced(source), reduced(target), extent, options, progress.part(0, 0.3));
    if (flow.status == Status::cancelled) return flow;
    for (std::vector<Plane>* planes : {&flow.densities, &flow.potentials}) {
      parallel_for(static_cast<int>(planes->size()), 1, [&](int k) {
        (*planes)[k] = Plane((down * (*planes)[k].matrix() * across.transpose()).array());
      });
    }
  } else {
    for (int k = 0; k < options.steps; ++k)
      flow.densities.emplace_back(source + static_cast<float>((k + 0.5) / options.steps) *
                                               (target - source));
    flow.potentials.assign(options.steps + 1, Plane::Zero(rows, columns));
    flow.cost = extent.square().sum() / 16;
  }

  // The splitting is fastest in units that suit the flow.
  const auto length =
      static_cast<float>(std::max(std::sqrt(flow.cost) / 2, spacing.maxCoeff() / 8.0));
  const float density = (source.square().sum() + target.square().sum()) / (2 * source.sum());
  for (Plane& plane : flow.densities) plane /= density;
  for (Plane& plane : flow.potentials) plane /= length * length;
  fluid::Level level(source / density, target / density, spacing / length,
                     std::move(flow.densities), std::move(flow.potentials));
  flow = {.status = Status::iteration_limit, .error = level.iterate()};
  double worst = 0;
  while (flow.status == Status::iteration_limit && flow.iterations < options.max_iterations) {
    if (progress.cancelled()) return {.status = Status::cancelled};
    ++flow.iterations;
    flow.error = level.iterate();
    if (flow.error <= options.tolerance) flow.status = Status::converged;
    worst = std::max(worst, flow.error);
    if (flow.error > options.tolerance)
      progress.report(
          0.3 + 0.7 * std::log(worst / flow.error) / std::log(worst / options.tolerance),
          "Solving the flow");
  }
  flow.cost = level.cost() * length * length;
  flow.densities = std::move(level.densities);
  flow.potentials = std::move(level.potentials);
  for (Plane& plane : flow.densities) plane *= density;
  for (Plane& plane : flow.potentials) plane *= length * length;
  return flow;
}

Plane between(const std::vector<Plane>& planes, double place) {
  const Knot knot = Knot::clamped(place, static_cast<int>(planes.size()));
  return knot.weight[0] * planes[knot.at[0]] + knot.weight[1] * planes[knot.at[1]];
}

std::vector<std::size_t> shape_of(const Plane& plane) {
  return {static_cast<std::size_t>(plane.rows()), static_cast<std::size_t>(plane.cols())};
}

}  // namespace

Grid Fluid::density(double t) const {
  if (masses.empty()) throw InputError("the flow has not converged");
  // The first and last planes are half a step from their neighbours.
  const double steps = static_cast<double>(masses.size()) - 2;
  const double middle = std::clamp(t * steps, 0.5, steps - 0.5);
  const Plane plane = between(masses, middle + 0.5 + 2 * (t * steps - middle));
  const Eigen::ArrayXd values =
      plane.reshaped<Eigen::RowMajor>().cast<double>() / plane.cast<double>().sum();
  return {shape_of(plane), {values.begin(), values.end()}};
}

Array Fluid::velocity(double t) const {
  if (masses.empty()) throw InputError("the flow has not converged");
  // Only the mean over a step is held by the scheme.
  const double steps = static_cast<double>(potentials.size()) - 1;
  const double middle = std::clamp(t * steps, 0.5, steps - 0.5);
  const Plane plane = (between(potentials, middle - 0.5) + between(potentials, middle + 0.5)) / 2;
  Array result{shape_of(plane)};
  result.shape.push_back(2);
  const auto at = [&](Index y, Index x) {
    return plane(std::clamp<Index>(y, 0, plane.rows() - 1),
                 std::clamp<Index>(x, 0, plane.cols() - 1));
  };
  for (Index y = 0; y < plane.rows(); ++y) {
    for (Index x = 0; x < plane.cols(); ++x)
      result.values.insert(result.values.end(),
                           {(at(y + 1, x) - at(y - 1, x)) / 2, (at(y, x + 1) - at(y, x - 1)) / 2});
  }
  return result;
}

Fluid fluid_transport(const Grid& source, const Grid& target, const FluidOptions& options) {
  const Index cells = checked_cells(source.shape, "source");
  if (source.shape.size() > 2 || source.shape != target.shape)
    throw InputError(
        fmt::format("a flow needs grids of one shape, with one or two dimensions, not {} and {}",
                    fmt::join(source.shape, "×"), fmt::join(target.shape, "×")));
  if (options.steps < 2 || !(options.tolerance > 0))
    throw InputError("a flow needs two steps or more, and a positive tolerance");
  if (cells * options.steps > max_fluid_size) {
    throw InputError(fmt::format("{} cells × {} steps are past the limit of {}", cells,
                                 options.steps, max_fluid_size));
  }
  const auto columns = static_cast<Index>(source.shape.back());
  const auto plane_of = [&](const Grid& grid, const char* name) -> Plane {
    return (static_cast<double>(cells) * normalized_masses(grid, name))
        .reshaped<Eigen::RowMajor>(cells / columns, columns)
        .cast<float>();
  };
  const std::array ends{plane_of(source, "source"), plane_of(target, "target")};
  Flow flow;
  if ((ends[0] == ends[1]).all()) {
    flow.densities.assign(options.steps, ends[0]);
    flow.potentials.assign(options.steps + 1, 0 * ends[0]);
  } else {
    flow =
        solve(ends[0], ends[1], Eigen::Array2f(ends[0].rows(), columns), options, options.progress);
  }
  Fluid result{.status = flow.status, .error = flow.error, .iterations = flow.iterations};
  if (flow.status != Status::converged) return result;
  result.cost = flow.cost;
  result.potentials = std::move(flow.potentials);
  result.masses = std::move(flow.densities);
  result.masses.insert(result.masses.begin(), ends[0]);
  result.masses.push_back(ends[1]);
  for (Plane& plane : result.masses) plane /= plane.sum();
  return result;
}

}  // namespace ot
