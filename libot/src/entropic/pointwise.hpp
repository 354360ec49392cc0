#pragma once

// Steps that treat each cell alone are written once, as a generic function of `cells`, and run on
// the CPU or on a card.

#include "entropic/recorder.hpp"

namespace ot::entropic {

/// A chunk of the cells, on the CPU.
class ChunkCells {
 public:
  using Value = Chunk;

  ChunkCells(Index start, Index count) : start_(start), count_(count) {}

  /// A buffer's values here, to read or to assign.
  auto operator()(Buffer& buffer) const { return buffer.field().segment(start_, count_); }
  auto operator()(const Buffer& buffer) const { return buffer.field().segment(start_, count_); }

  /// A variable. Any other expression must be used in the statement that makes it.
  static Chunk keep(const auto& values) { return values; }
  [[nodiscard]] auto constant(double value) const { return Chunk::Constant(count_, value); }

  /// As `exponentiate` and `take_logarithms`.
  static Chunk exp(const auto& values) { return changed(values, exponentiate); }
  static Chunk log(const auto& values) { return changed(values, take_logarithms); }

  /// Adds the values to one of the sums.
  void gather(int slot, const auto& values) { totals.sums[slot] += values.sum(); }
  /// Widens the totals' range to hold the values.
  void bound(const auto& values) {
    totals.low = std::min(totals.low, values.minCoeff());
    totals.high = std::max(totals.high, values.maxCoeff());
  }

  Totals totals;

 private:
  static Chunk changed(const auto& values, void (*change)(double*, Index)) {
    Chunk result = values;
    change(result.data(), result.size());
    return result;
  }

  Index start_;
  Index count_;
};

/// Runs body(cells) over buffers that all have the size and the place of `like`.
template <class Body>
Totals for_cells(const Buffer& like, const Body& body) {
  if (like.card() != nullptr) {
    Recorder recorder(*like.card(), like.size());
    body(recorder);
    return recorder.run();
  }
  return sum_chunks(like.size(), [&](Index start, Index count) {
    ChunkCells cells(start, count);
    body(cells);
    return cells.totals;
  });
}

/// Makes `out` like `like`, with the values value(cells).
template <class Function>
void assign(Buffer& out, const Buffer& like, const Function& value) {
  out.resize_like(like);
  for_cells(out, [&](auto& cells) { cells(out) = value(cells); });
}

inline void set_zero(Buffer& out, const Buffer& like) {
  assign(out, like, [](auto& cells) { return cells.constant(0); });
}

/// The logarithms of masses, on `card`.
inline Buffer logs_on(Card* card, Field masses) {
  Buffer logs(std::move(masses), card);
  assign(logs, logs, [&](auto& cells) { return cells.log(cells(logs)); });
  return logs;
}

}  // namespace ot::entropic
