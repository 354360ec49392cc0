#pragma once

#include <optional>

#include "semidiscrete/site_tree.hpp"

namespace ot::semidiscrete {

/// A power diagram in a region's frame, with masses that sum to 1. Each cell is cut from the box
/// on its own, first by the neighbours that it had before.
class Diagram {
 public:
  struct Cell {
    double mass = 0;
    Point centroid = Point::Zero();
    Eigen::Matrix3d covariance = Eigen::Matrix3d::Zero();
  };
  struct Facet {
    int site;
    double mass;  ///< Zero if it is in the box, but off the support.
  };
  /// The neighbours of each site, or nothing if its cell is empty.
  using Neighbours = std::vector<std::optional<std::vector<int>>>;

  Diagram(const Region& region, std::vector<Point> places);

  /// Computes the cells from `sites` and `heights`: all, or those that `only` marks.
  void update(std::span<const char> only = {});
  /// The same with no search.
  void update_from(const Neighbours& neighbours);

  [[nodiscard]] int size() const { return static_cast<int>(sites.size()); }
  [[nodiscard]] const Region& region() const { return *region_; }
  [[nodiscard]] const Cell& operator[](int site) const { return cells_[site]; }
  [[nodiscard]] std::span<const Facet> facets(int site) const {
    const Chunk& chunk = chunks_[site / chunk_size];
    const int k = site % chunk_size;
    return {chunk.facets.data() + chunk.starts[k], chunk.facets.data() + chunk.starts[k + 1]};
  }

  std::vector<Point> sites;
  std::vector<double> heights;

 private:
  static constexpr int chunk_size = 64;
  struct Chunk {
    std::vector<Facet> facets;
    std::array<int, chunk_size + 1> starts{};
  };

  template <class Cut>
  void compute(std::span<const char> only, const Cut& cut);

  const Region* region_;
  SiteTree tree_;
  std::vector<Cell> cells_;
  std::vector<Chunk> chunks_;
};

}  // namespace ot::semidiscrete
