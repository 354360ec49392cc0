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

/// A Gaussian of variance v is the product of two of variance v / 2, summed over the places
/// between. Those can be far sparser than a wide kernel's cells, with the same relative accuracy in
/// every entry, however small. Returns them for positions in [low, high], and the log of their
/// weight.
std::pair<Axis, double> midway_places(double low, double high, double variance,
                                      Precision precision);

}  // namespace ot::entropic
