#include "ot/semidiscrete/power_diagram.hpp"

#include <oneapi/tbb/enumerable_thread_specific.h>

#include <numeric>

#include "core/parallel.hpp"
#include "semidiscrete/frame.hpp"

namespace ot {
namespace {

using namespace semidiscrete;

template <int D>
Polytope polytope_of(WalledCell<D>& cell, const Region& region, int site, const Trim& trim) {
  Polytope result;
  for (int cuts = 0;; ++cuts) {
    result.vertices.clear();
    for (const Vec<D>& vertex : cell.shape.vertices())
      result.vertices.emplace_back(region.centre + region.scale * to_point<D>(vertex));
    if (result.vertices.empty()) return result;
    const auto plane = trim && cuts < 32 ? trim(site, result.vertices) : std::nullopt;
    if (!plane) break;
    cell.cut(plane->normal().template head<D>(),
             -plane->signedDistance(region.centre) / region.scale, -1);
  }
  if constexpr (D == 2) {
    std::vector<int>& face = result.faces.emplace_back(result.vertices.size());
    std::iota(face.begin(), face.end(), 0);
  } else {
    cell.shape.for_rings([&](int, std::span<const int> ring) {
      result.faces.emplace_back(ring.begin(), ring.end());
    });
  }
  return result;
}

}  // namespace

PowerDiagram power_diagram(const Domain& domain, const MatrixView& sites, const Vector& weights) {
  const Frame frame(domain.region(), sites);
  auto [diagram, numbers] = frame.diagram(weights);
  diagram.update();
  return frame.cells(diagram, numbers);
}

std::vector<Polytope> power_cells(const Domain& domain, const MatrixView& sites,
                                  const Vector& weights, const Trim& trim) {
  const Region& region = domain.region();
  const auto sorted = Frame(region, sites).diagram(weights);
  SiteTree tree;
  tree.build(sorted.first.sites, sorted.first.heights, region.dimension());
  std::vector<Polytope> all(sites.rows());
  region.visit([&]<int D>(const Measure<D>& measure) {
    tbb::enumerable_thread_specific<WalledCell<D>> rooms;
    parallel_for(sorted.first.size(), 64, [&](int k) {
      WalledCell<D>& cell = rooms.local();
      cell.reset(measure.box);
      tree.cut_by_all(cell, k);
      all[sorted.second[k]] = polytope_of(cell, region, sorted.second[k], trim);
    });
  });
  return all;
}

}  // namespace ot
