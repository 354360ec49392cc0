#include "ot/semidiscrete/transport.hpp"

#include <oneapi/tbb/parallel_sort.h>

#include <numeric>

#include "ot/core/error.hpp"
#include "semidiscrete/frame.hpp"
#include "semidiscrete/newton.hpp"

namespace ot {
namespace {

using namespace semidiscrete;

/// For each site that has mass, the first of those in its place. No weights in double precision
/// could part sites that are closer.
std::vector<int> find_leaders(const Frame& frame, const Vector& masses) {
  // One distant site must not make all the others seem close.
  const double bulk =
      median(Vector::NullaryExpr(masses.size(), [&](Index i) { return frame.place(i).norm(); }));
  const double close = 1e-9 * std::min(1.0, 100 * bulk);
  const Point slant(0.7548776662, 0.5698402910, 0.3247179572);
  std::vector<std::pair<double, int>> line;
  for (int i = 0; i < masses.size(); ++i) {
    if (masses[i] > 0) line.emplace_back(frame.place(i).dot(slant), i);
  }
  tbb::parallel_sort(line);
  std::vector<int> leaders(masses.size(), -1);
  std::vector<int> group;
  for (auto at = line.begin(); at != line.end(); ++at) {
    if (leaders[at->second] >= 0) continue;
    group.assign(1, at->second);
    for (auto next = at + 1; next != line.end() && next->first <= at->first + close; ++next) {
      if (leaders[next->second] < 0 &&
          (frame.place(next->second) - frame.place(at->second)).norm() <= close)
        group.push_back(next->second);
    }
    const int first = std::ranges::min(group);
    for (const int member : group) leaders[member] = first;
  }
  return leaders;
}

}  // namespace

Semidiscrete semidiscrete_transport(const Domain& domain, const Cloud& sites,
                                    const SemidiscreteOptions& options) {
  const Frame frame(domain.region(), sites.points);
  const Vector masses = normalized_masses(sites.masses, sites.points.rows(), "sites");
  if (!(options.tolerance > 0) || options.max_iterations < 0)
    throw InputError("the tolerance must be positive, and the iterations not negative");
  const std::vector<int> leaders = find_leaders(frame, masses);
  Vector pooled = Vector::Zero(masses.size());
  std::vector<int> distinct;
  for (int i = 0; i < masses.size(); ++i) {
    if (leaders[i] >= 0) pooled[leaders[i]] += masses[i];
    if (leaders[i] == i) distinct.push_back(i);
  }
  auto [diagram, numbers] = frame.diagram(std::move(distinct), options.start);
  const Outcome outcome = (options.start.size() > 0 ? balance : balance_from_coarse)(
      diagram, pooled(numbers), {options.tolerance, options.max_iterations, options.progress});
  Semidiscrete result{
      .status = outcome.status, .mass_error = outcome.error, .iterations = outcome.steps};
  if (outcome.status != Status::converged) return result;

  PowerDiagram& cells = result.cells = frame.cells(diagram, numbers);
  result.weights.resize(masses.size());
  Eigen::Map<Vector> heights(diagram.heights.data(), diagram.size());
  heights.array() -= median(heights);
  for (int k = 0; k < diagram.size(); ++k)
    result.weights[numbers[k]] = frame.weight(numbers[k], diagram.heights[k]);
  // Sites and the domain span at most 1 on each axis, so this height owns none.
  const double idle = std::ranges::min(diagram.heights) + 4;
  cells.cost = 0;
  // Leaders come last, since the others copy their cells.
  for (Index i = masses.size() - 1; i >= 0; --i) {
    const int leader = leaders[i];
    result.weights[i] = leader < 0 ? frame.weight(i, idle) : result.weights[leader];
    if (leader < 0) continue;
    cells.masses[i] = cells.masses[leader] * (masses[i] / pooled[leader]);
    cells.centroids.row(i) = cells.centroids.row(leader);
    cells.covariances.row(i) = cells.covariances.row(leader);
    cells.cost += frame.cost(cells, i);
  }
  result.weights.array() -= median(result.weights(numbers));
  return result;
}

}  // namespace ot
