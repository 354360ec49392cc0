#include "entropic/grid_ladder.hpp"

#include <oneapi/tbb/concurrent_queue.h>
#include <oneapi/tbb/task_arena.h>

#include <array>
#include <cmath>
#include <numbers>

#include "entropic/axis_pass.hpp"

namespace ot::entropic {
namespace {

using Axes = std::vector<Axis>;

constexpr int coarsest_side = 10;

Index count_cells(const Axes& axes) {
  Index count = 1;
  for (const Axis& axis : axes) count *= axis.size;
  return count;
}

/// A Gaussian of variance v is the product of two of variance v / 2, summed over the places
/// between. Those can be far sparser than a wide kernel's cells, with the same relative accuracy in
/// every entry, however small. Returns them for positions in [low, high], and the log of their
/// weight.
std::pair<Axis, double> midway_places(double low, double high, double variance,
                                      Precision precision) {
  // The summand is a Gaussian of half the blur. Sampling it and cutting it off each err by
  // e^−digits.
  const double digits = precision == Precision::single ? 16 : 32;
  const double spread = std::sqrt(variance) / 2;
  const double step = std::numbers::pi * spread * std::sqrt(2 / digits);
  const double margin = spread * std::sqrt(2 * digits);
  const double count = std::min(std::ceil((high - low + 2 * margin) / step), 1e6);
  return {{static_cast<int>(count), (low + high - (count - 1) * step) / 2, step},
          std::log(step / spread / std::sqrt(2 * std::numbers::pi))};
}

/// They take the axes in turn, once or twice.
std::vector<Convolution> plan_passes(const Axes& from, const Axes& to, double variance,
                                     Precision precision) {
  Axes midway;
  std::vector<double> weights;
  for (std::size_t k = 0; k < from.size(); ++k) {
    const double end = std::max(from[k].at(from[k].size - 1), to[k].at(to[k].size - 1));
    const auto [places, weight] =
        midway_places(std::min(from[k].origin, to[k].origin), end, variance, precision);
    midway.push_back(places);
    weights.push_back(weight);
  }
  const double shrinkage = static_cast<double>(count_cells(midway)) /
                           static_cast<double>(std::max(count_cells(from), count_cells(to)));
  const bool wide = shrinkage < std::pow(0.56, from.size());
  std::vector<Convolution> passes;
  for (std::size_t k = 0; k < from.size(); ++k) {
    if (wide) {
      passes.push_back({from[k], midway[k], variance / 2, precision, weights[k]});
    } else {
      passes.push_back({from[k], to[k], variance, precision});
    }
  }
  for (std::size_t k = 0; wide && k < from.size(); ++k) {
    passes.push_back({midway[k], to[k], variance / 2, precision});
  }
  return passes;
}

class GridKernel final : public HostKernel {
 public:
  GridKernel(const std::vector<Convolution>& to_sources, const std::vector<Convolution>& to_targets)
      : to_sources_(to_sources.begin(), to_sources.end()),
        to_targets_(to_targets.begin(), to_targets.end()) {}

 private:
  void sum_rows(const Field& on_targets, Field& out) const override {
    run(to_sources_, on_targets, out);
  }
  void sum_columns(const Field& on_sources, Field& out) const override {
    run(to_targets_, on_sources, out);
  }

  void run(const std::vector<AxisPass>& passes, const Field& in, Field& out) const {
    std::array<Field, 2> scratch;
    spare_.try_pop(scratch);
    const double* current = in.data();
    Index size = in.size();
    // A thread that waited here must not start another product, which would need more scratch.
    tbb::this_task_arena::isolate([&] {
      for (std::size_t k = 0; k < passes.size(); ++k) {
        const Index lines = size / passes[k].from.size;
        size = lines * passes[k].to.size;
        const bool last = k + 1 == passes.size();
        Field& next = last ? out : scratch[k % 2];
        if (last || next.size() < size) next.resize(size);
        passes[k].apply(current, next.data(), lines);
        current = next.data();
      }
    });
    spare_.push(std::move(scratch));
  }

  std::vector<AxisPass> to_sources_;
  std::vector<AxisPass> to_targets_;
  mutable tbb::concurrent_queue<std::array<Field, 2>> spare_;
};

class CardGridKernel final : public Kernel {
 public:
  CardGridKernel(Card& card, std::size_t rank, std::vector<Convolution> to_sources,
                 std::vector<Convolution> to_targets)
      : card_(card),
        rank_(rank),
        to_sources_(std::move(to_sources)),
        to_targets_(std::move(to_targets)) {}

  void to_sources(const Buffer& on_targets, Buffer& out) const override {
    run(to_sources_, on_targets, out);
  }
  void to_targets(const Buffer& on_sources, Buffer& out) const override {
    run(to_targets_, on_sources, out);
  }

 private:
  void run(const std::vector<Convolution>& passes, const Buffer& in, Buffer& out) const {
    Buffer latest = in.card() == nullptr ? Buffer(in.field(), &card_) : Buffer();
    Index before = 1;
    for (std::size_t k = 0; k < passes.size(); ++k) {
      if (k == rank_) before = 1;
      const Buffer& current = latest.empty() ? in : latest;
      const Index after = current.size() / before / passes[k].from.size;
      Buffer next = k + 1 == passes.size() ? std::exchange(out, {}) : Buffer();
      next.resize(before * passes[k].to.size * after, &card_);
      card_.convolve(passes[k], before, after, current.array(), next.array());
      latest = std::move(next);
      before *= passes[k].to.size;
    }
    out = std::move(latest);
  }

  Card& card_;
  std::size_t rank_;
  std::vector<Convolution> to_sources_;
  std::vector<Convolution> to_targets_;
};

Axes halved(Axes axes) {
  for (Axis& axis : axes) axis = {axis.size / 2 + 1, 0, 2 * axis.step};
  return axes;
}

/// Cells between two coarse ones give half to each, which keeps the centre of mass where it is. The
/// other way, they take half of each.
Field transfer(Field values, const Axes& from, const Axes& to) {
  Index before = 1;
  Index after = values.size();
  for (std::size_t k = 0; k < from.size() && from[k].step != to[k].step; ++k) {
    const bool coarsens = from[k].step < to[k].step;
    after /= from[k].size;
    Field next = Field::Zero(before * to[k].size * after);
    for (Index outer = 0; outer < before; ++outer) {
      const double* in = &values[outer * from[k].size * after];
      double* out = &next[outer * to[k].size * after];
      for (int j = 0; j < (coarsens ? from : to)[k].size; ++j) {
        const Index fine = j * after;
        const Index low = j / 2 * after;
        const Index high = low + j % 2 * after;
        for (Index i = 0; i < after && coarsens; ++i) {
          out[low + i] += in[fine + i] / 2;
          out[high + i] += in[fine + i] / 2;
        }
        for (Index i = 0; i < after && !coarsens; ++i)
          out[fine + i] = (in[low + i] + in[high + i]) / 2;
      }
    }
    values = std::move(next);
    before *= to[k].size;
  }
  return values;
}

}  // namespace

std::unique_ptr<Kernel> grid_kernel(const Axes& sources, const Axes& targets, double variance,
                                    Precision precision, Card* card) {
  const std::vector<Convolution> to_sources = plan_passes(targets, sources, variance, precision);
  const std::vector<Convolution> to_targets = plan_passes(sources, targets, variance, precision);
  if (card == nullptr) return std::make_unique<GridKernel>(to_sources, to_targets);
  return std::make_unique<CardGridKernel>(*card, sources.size(), to_sources, to_targets);
}

GridLadder::GridLadder(const Shape& sources, const Shape& targets, double epsilon, Card* card)
    : card_(card) {
  Rung rung{{}, {}, epsilon / 2};
  std::size_t side = 0;
  for (std::size_t k = 0; k < sources.size(); ++k) {
    rung.sources.push_back({static_cast<int>(sources[k])});
    rung.targets.push_back({static_cast<int>(targets[k])});
    side = std::max({side, sources[k], targets[k]});
  }
  rungs_.push_back(rung);
  while (rung.variance < 0.6) {
    rung.variance = std::min(4 * rung.variance, 1.0);
    rungs_.push_back(rung);
  }
  for (; side > coarsest_side; side = side / 2 + 1) {
    const double step = 2 * rung.sources[0].step;
    rung = {halved(rung.sources), halved(rung.targets), std::max(rung.variance, step * step)};
    rungs_.push_back(rung);
  }
}

std::unique_ptr<Kernel> GridLadder::kernel(int level, Precision precision) const {
  const Rung& rung = rungs_[level];
  return grid_kernel(rung.sources, rung.targets, rung.variance, precision, card(level));
}

Index GridLadder::cells(int level) const {
  return std::max(count_cells(rungs_[level].sources), count_cells(rungs_[level].targets));
}

Card* GridLadder::card(int level) const {
  return level == 0 || cells(level) >= least_card_cells ? card_ : nullptr;
}

std::unique_ptr<Kernel> GridLadder::bridge(int level) const {
  return grid_kernel(rungs_[level].sources, rungs_[level - 1].targets, rungs_[level].variance,
                     Precision::single, card(level - 1));
}

Field GridLadder::coarsen_sources(int level, const Field& masses) const {
  return transfer(masses, rungs_[level - 1].sources, rungs_[level].sources);
}

Field GridLadder::coarsen_targets(int level, const Field& masses) const {
  return transfer(masses, rungs_[level - 1].targets, rungs_[level].targets);
}

Field GridLadder::refine_targets(int level, const Field& values) const {
  return transfer(values, rungs_[level].targets, rungs_[level - 1].targets);
}

}  // namespace ot::entropic
