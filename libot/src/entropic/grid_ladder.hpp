#pragma once

#include "entropic/kernel.hpp"

namespace ot::entropic {

using Shape = std::vector<std::size_t>;

/// The squared distance between two grids of one rank. Each level up halves the resolution, and
/// keeps the blur unless that would fall below one of its cells.
class GridLadder final : public Ladder {
 public:
  /// With a card, the finest level runs there, and so does every other that is large enough.
  GridLadder(const Shape& sources, const Shape& targets, double epsilon, Card* card = nullptr);

  [[nodiscard]] int levels() const override { return static_cast<int>(rungs_.size()); }
  [[nodiscard]] double epsilon(int level) const override { return 2 * rungs_[level].variance; }
  [[nodiscard]] std::unique_ptr<Kernel> kernel(int level, Precision precision) const override;
  [[nodiscard]] Card* card(int level) const override;
  [[nodiscard]] Field coarsen_sources(int level, const Field& masses) const override;
  [[nodiscard]] Field coarsen_targets(int level, const Field& masses) const override;
  [[nodiscard]] Field refine_targets(int level, const Field& values) const override;
  [[nodiscard]] std::unique_ptr<Kernel> bridge(int level) const override;

  /// Of the sources or the targets, whichever are more.
  [[nodiscard]] Index cells(int level) const;

 private:
  struct Rung {
    std::vector<Axis> sources;
    std::vector<Axis> targets;
    double variance;
  };

  std::vector<Rung> rungs_;
  Card* card_;
};

/// The Gaussian between any two lattices of one rank.
std::unique_ptr<Kernel> grid_kernel(const std::vector<Axis>& sources,
                                    const std::vector<Axis>& targets, double variance,
                                    Precision precision, Card* card = nullptr);

}  // namespace ot::entropic
