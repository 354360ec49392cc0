#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Regular_triangulation_2.h>
#include <CGAL/Regular_triangulation_3.h>
#include <CGAL/Triangulation_vertex_base_with_info_2.h>
#include <CGAL/Triangulation_vertex_base_with_info_3.h>

#include <map>

#include "semidiscrete/frame.hpp"

namespace ot {
namespace {

using semidiscrete::Diagram;
using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;

using Flat = CGAL::Regular_triangulation_2<
    Kernel, CGAL::Triangulation_data_structure_2<
                CGAL::Triangulation_vertex_base_with_info_2<
                    int, Kernel, CGAL::Regular_triangulation_vertex_base_2<Kernel>>,
                CGAL::Regular_triangulation_face_base_2<Kernel>>>;
using Solid = CGAL::Regular_triangulation_3<
    Kernel, CGAL::Triangulation_data_structure_3<
                CGAL::Triangulation_vertex_base_with_info_3<
                    int, Kernel, CGAL::Regular_triangulation_vertex_base_3<Kernel>>,
                CGAL::Regular_triangulation_cell_base_3<Kernel>>>;

/// make(place) gives CGAL's point, and ends(edge) the numbers of an edge's two vertices.
template <class Triangulation, class Make, class Ends>
Diagram::Neighbours neighbours_in(const Diagram& diagram, const Make& make, const Ends& ends) {
  // Of sites in one place, only the lowest can have a cell.
  std::map<std::array<double, 3>, int> lowest;
  for (int i = 0; i < diagram.size(); ++i) {
    const Point& place = diagram.sites[i];
    int& kept = lowest.try_emplace({place.x(), place.y(), place.z()}, i).first->second;
    if (diagram.heights[i] < diagram.heights[kept]) kept = i;
  }
  std::vector<std::pair<typename Triangulation::Weighted_point, int>> points;
  points.reserve(lowest.size());
  for (const auto& [place, i] : lowest) {
    const double weight = diagram.sites[i].squaredNorm() - diagram.heights[i];
    points.emplace_back(typename Triangulation::Weighted_point(make(place), weight), i);
  }
  const Triangulation triangulation(points.begin(), points.end());
  Diagram::Neighbours neighbours(diagram.size());
  for (const auto& vertex : triangulation.finite_vertex_handles())
    neighbours[vertex->info()].emplace();
  for (const auto& edge : triangulation.finite_edges()) {
    const auto [a, b] = ends(edge);
    neighbours[a]->push_back(b);
    neighbours[b]->push_back(a);
  }
  return neighbours;
}

}  // namespace

PowerDiagram regular_power_diagram(const Domain& domain, const MatrixView& sites,
                                   const Vector& weights) {
  const semidiscrete::Frame frame(domain.region(), sites);
  auto [diagram, numbers] = frame.diagram(weights);
  if (domain.dimension() == 2) {
    diagram.update_from(neighbours_in<Flat>(
        diagram, [](const auto& p) { return Kernel::Point_2(p[0], p[1]); },
        [](const Flat::Edge& edge) {
          return std::pair(edge.first->vertex(Flat::cw(edge.second))->info(),
                           edge.first->vertex(Flat::ccw(edge.second))->info());
        }));
  } else {
    diagram.update_from(neighbours_in<Solid>(
        diagram, [](const auto& p) { return Kernel::Point_3(p[0], p[1], p[2]); },
        [](const Solid::Edge& edge) {
          return std::pair(edge.first->vertex(edge.second)->info(),
                           edge.first->vertex(edge.third)->info());
        }));
  }
  return frame.cells(diagram, numbers);
}

}  // namespace ot
