#include "ot/discrete/graph.hpp"

#include <fmt/format.h>
#include <lemon/network_simplex.h>
#include <lemon/static_graph.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "discrete/checks.hpp"
#include "discrete/problem.hpp"
#include "ot/core/error.hpp"

namespace ot {
namespace {

using discrete::Flow;
using Graph = lemon::StaticDigraph;

struct Route {
  Flow flow = 0;
  double length = 0;
};
using Routes = std::map<std::pair<int, int>, Route>;

/// Splits an acyclic flow on `arcs`, which are sorted by source, into routes between nodes.
Routes trace(std::span<const Arc> arcs, std::vector<Flow> flows, std::vector<Flow> supply,
             std::vector<Flow> demand) {
  const int nodes = static_cast<int>(supply.size());
  Routes routes;
  for (int node = 0; node < nodes; ++node) {
    const Flow staying = std::min(supply[node], demand[node]);
    if (staying > 0) routes[{node, node}].flow = staying;
    supply[node] -= staying;
    demand[node] -= staying;
  }
  std::vector<std::size_t> next_arc(nodes, arcs.size());
  for (std::size_t k = arcs.size(); k-- > 0;) next_arc[arcs[k].source] = k;
  const auto has_outflow = [&](int node) {
    std::size_t& k = next_arc[node];
    while (k < arcs.size() && arcs[k].source == node && flows[k] == 0) ++k;
    return k < arcs.size() && arcs[k].source == node;
  };
  std::vector<std::size_t> path;
  for (int source = 0; source < nodes; ++source) {
    while (supply[source] > 0) {
      Route route{supply[source]};
      int node = source;
      for (path.clear(); demand[node] == 0 && has_outflow(node); node = arcs[path.back()].target) {
        path.push_back(next_arc[node]);
        route.flow = std::min(route.flow, flows[path.back()]);
        route.length += arcs[path.back()].cost;
      }
      // A path that ends with no demand holds only what rounding added to the supplies.
      if (demand[node] > 0) {
        route.flow = std::min(route.flow, demand[node]);
        demand[node] -= route.flow;
        Route& total = routes[{source, node}];
        total = {total.flow + route.flow, route.length};
      }
      supply[source] -= route.flow;
      for (const std::size_t k : path) flows[k] -= route.flow;
    }
  }
  return routes;
}

}  // namespace

Transport exact_graph(std::span<const Arc> arcs, const Vector& source_masses,
                      const Vector& target_masses) {
  const Vector a = discrete::checked_masses(source_masses, source_masses.size(), "source");
  const Vector b = discrete::checked_masses(target_masses, a.size(), "target");
  const int nodes = static_cast<int>(a.size());
  discrete::check_arcs(arcs, nodes, nodes);
  std::vector<Arc> allowed;
  double longest = 0;
  for (const Arc& arc : arcs) {
    if (arc.cost < 0) {
      throw InputError(fmt::format("the arc from {} to {} has a negative length ({})", arc.source,
                                   arc.target, arc.cost));
    }
    if (arc.cost >= forbidden_cost) continue;
    allowed.push_back(arc);
    longest = std::max(longest, arc.cost);
  }
  std::ranges::stable_sort(allowed, {}, &Arc::source);
  std::vector<std::pair<int, int>> ends(allowed.size());
  std::ranges::transform(allowed, ends.begin(), [](const Arc& arc) {
    return std::pair{arc.source, arc.target};
  });
  Graph graph;
  graph.build(nodes, ends.begin(), ends.end());

  // LEMON is reliable only on integers. Demands are rounded down and may be exceeded by supplies,
  // so that parts of the graph whose masses agree up to rounding stay feasible.
  const double scale = longest > 0 ? std::ldexp(1, 59 - std::ilogb(longest * (nodes + 1))) : 1;
  const std::vector<Flow> supply = discrete::to_flows(a);
  std::vector<Flow> demand = discrete::to_flows(b);
  Graph::NodeMap<Flow> balances(graph);
  for (int node = 0; node < nodes; ++node) {
    if (demand[node] > 0) demand[node] -= 1 + (demand[node] >> 50);
    balances[Graph::node(node)] = supply[node] - demand[node];
  }
  Graph::ArcMap<std::int64_t> lengths(graph);
  for (int k = 0; k < std::ssize(allowed); ++k) {
    lengths[Graph::arc(k)] = static_cast<std::int64_t>(allowed[k].cost * scale);
  }
  lemon::NetworkSimplex<Graph, Flow, std::int64_t> simplex(graph);
  simplex.costMap(lengths).supplyMap(balances).supplyType(simplex.LEQ);
  if (simplex.run() != simplex.OPTIMAL) return {.status = Status::infeasible};

  Transport result;
  result.target_potentials.resize(nodes);
  for (int node = 0; node < nodes; ++node) {
    result.target_potentials[node] =
        static_cast<double>(simplex.potential(Graph::node(node))) / scale;
  }
  result.source_potentials = -result.target_potentials;
  std::vector<Flow> flows(allowed.size());
  for (int k = 0; k < std::ssize(allowed); ++k) flows[k] = simplex.flow(Graph::arc(k));
  const Routes routes = trace(allowed, std::move(flows), supply, demand);
  const Flow dust = 2 * discrete::rounding_dust(2 * Index{nodes});
  for (const auto& [pair, route] : routes) {
    if (discrete::is_dust(route.flow, dust, supply[pair.first], demand[pair.second])) continue;
    result.plan.push_back(
        {pair.first, pair.second, static_cast<double>(route.flow) * discrete::unit_mass});
  }
  discrete::measure(result, a, b, [&](int i, int j) { return routes.at({i, j}).length; });
  return result;
}

}  // namespace ot
