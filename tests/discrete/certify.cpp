#include "discrete/certify.hpp"

#include <doctest/doctest.h>
#include <lemon/network_simplex.h>
#include <lemon/static_graph.h>

#include <algorithm>
#include <cmath>

namespace ot::test {

void certify(const Transport& result, const Matrix& costs, const Vector& source_masses,
             const Vector& target_masses, double scale) {
  REQUIRE(to_string(result.status) == "converged");
  const auto allowed = costs.array() < forbidden_cost;
  if (scale == 0) scale = allowed.select(costs.array().abs(), 0).maxCoeff();
  if (scale == 0) scale = 1;
  const double tolerance = 1e-11 * scale;
  const Vector a = normalized_masses(source_masses, costs.rows(), "a");
  const Vector b = normalized_masses(target_masses, costs.cols(), "b");

  Matrix plan = Matrix::Zero(costs.rows(), costs.cols());
  double primal = 0;
  for (const auto [i, j, mass] : result.plan) {
    plan(i, j) = mass;
    primal += mass * costs(i, j);
  }
  CHECK((plan.array() > 0).count() == std::ssize(result.plan));
  CHECK(std::ranges::is_sorted(result.plan, {}, &PlanEntry::source));
  CHECK((plan.rowwise().sum() - a).lpNorm<1>() < 1e-13);
  CHECK((plan.colwise().sum().transpose() - b).lpNorm<1>() < 1e-13);
  CHECK(result.marginal_error < 1e-13);

  const Vector& f = result.source_potentials;
  const Vector& g = result.target_potentials;
  const Matrix reduced = (costs.colwise() - f).rowwise() - g.transpose();
  CHECK(allowed.select(reduced.array(), 0).minCoeff() >= -tolerance);
  CHECK(std::abs(primal - a.dot(f) - b.dot(g)) <= tolerance);
  CHECK(std::abs(primal - result.cost) <= tolerance);
  CHECK(result.duality_gap <= tolerance);
}

double oracle_cost(const Matrix& costs, const Vector& source_masses, const Vector& target_masses) {
  using Graph = lemon::StaticDigraph;
  const int n = static_cast<int>(costs.rows());
  const int m = static_cast<int>(costs.cols());
  std::vector<std::pair<int, int>> arcs;
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < m; ++j) {
      if (costs(i, j) < forbidden_cost) arcs.emplace_back(i, n + j);
    }
  }
  Graph graph;
  graph.build(n + m, arcs.begin(), arcs.end());
  Graph::NodeMap<std::int64_t> supply(graph);
  for (int node = 0; node < n + m; ++node) {
    supply[Graph::node(node)] =
        std::llround(node < n ? source_masses[node] * target_masses.sum()
                              : -target_masses[node - n] * source_masses.sum());
  }
  Graph::ArcMap<std::int64_t> rounded(graph);
  for (int k = 0; k < std::ssize(arcs); ++k) {
    rounded[Graph::arc(k)] = std::llround(costs(arcs[k].first, arcs[k].second - n) * 0x1p40);
  }
  lemon::NetworkSimplex<Graph, std::int64_t> simplex(graph);
  if (simplex.costMap(rounded).supplyMap(supply).run() != simplex.OPTIMAL) return std::nan("");
  return simplex.totalCost<double>() * 0x1p-40 / (source_masses.sum() * target_masses.sum());
}

}  // namespace ot::test
