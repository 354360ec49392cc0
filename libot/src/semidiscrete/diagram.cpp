#include "semidiscrete/diagram.hpp"

#include <oneapi/tbb/enumerable_thread_specific.h>

#include "core/parallel.hpp"

namespace ot::semidiscrete {
namespace {

template <int D>
Diagram::Cell integrate(const Measure<D>& measure, double total, WalledCell<D>& cell,
                        std::vector<Diagram::Facet>& facets) {
  Diagram::Cell result;
  if (cell.shape.vertices().empty()) return result;
  const Moments<D> moments = measure.integrate(cell);
  for (const Wall<D>& wall : cell.walls) {
    if (wall.site >= 0 && wall.area > 0) facets.push_back({wall.site, wall.mass / total});
  }
  if (!(moments.mass > 0)) return result;
  result.mass = moments.mass / total;
  result.centroid.head<D>() = moments.origin + moments.first / moments.mass;
  result.covariance.topLeftCorner<D, D>() = moments.covariance();
  return result;
}

}  // namespace

Diagram::Diagram(const Region& region, std::vector<Point> places)
    : sites(std::move(places)),
      heights(sites.size()),
      region_(&region),
      cells_(sites.size()),
      chunks_((sites.size() + chunk_size - 1) / chunk_size) {}

template <class Cut>
void Diagram::compute(std::span<const char> only, const Cut& cut) {
  tree_.build(sites, heights, region_->dimension());
  region_->visit([&]<int D>(const Measure<D>& measure) {
    tbb::enumerable_thread_specific<std::pair<WalledCell<D>, Chunk>> rooms;
    parallel_for(static_cast<int>(chunks_.size()), 1, [&](int index) {
      auto& [cell, chunk] = rooms.local();
      chunk.facets.clear();
      for (int site = index * chunk_size; site < std::min(size(), (index + 1) * chunk_size);
           ++site) {
        if (only.empty() || only[site] != 0) {
          cell.reset(measure.box);
          cut(cell, site);
          cells_[site] = integrate(measure, region_->total, cell, chunk.facets);
        } else {
          chunk.facets.insert(chunk.facets.end(), facets(site).begin(), facets(site).end());
        }
        chunk.starts[site % chunk_size + 1] = static_cast<int>(chunk.facets.size());
      }
      chunks_[index] = chunk;
    });
  });
}

void Diagram::update(std::span<const char> only) {
  compute(only, [&](auto& cell, int site) {
    for (const Facet& facet : facets(site)) tree_.cut(cell, site, facet.site);
    tree_.cut_by_all(cell, site);
  });
}

void Diagram::update_from(const Neighbours& neighbours) {
  compute({}, [&]<int D>(WalledCell<D>& cell, int site) {
    if (!neighbours[site]) return cell.cut(Vec<D>::Zero(), -1, site);
    for (const int other : *neighbours[site]) tree_.cut(cell, site, other);
  });
}

}  // namespace ot::semidiscrete
