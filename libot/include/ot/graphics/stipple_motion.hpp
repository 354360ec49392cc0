#pragma once

// Moving one stipple onto the next, and the marks that draw it on the way.

#include <span>
#include <string>
#include <vector>

#include "ot/core/cost.hpp"
#include "ot/graphics/stipple.hpp"

namespace ot {

/// Which dot of one stipple goes to which of the next.
struct [[nodiscard]] Matching {
  Status status = Status::converged;
  std::vector<int> targets;  ///< By source dot: a permutation.
  double cost = 0;           ///< The mean over the dots.
};

/// The matching of least cost. Under the squared cost two dots never meet and the motion is smooth;
/// under the Euclidean cost their paths never cross. Throws InputError if the counts differ.
Matching match_optimally(const Stipple& from, const Stipple& to, Cost cost = Cost::sqeuclidean,
                         const Progress& progress = {});

/// A matching drawn at random, with its `cost`, for comparison.
Matching match_randomly(const Stipple& from, const Stipple& to, Cost cost, std::uint64_t seed);

/// The way back, which is optimal if the way there is.
Matching reversed(const Matching& matching);

struct MarkStyle {
  bool strokes = false;    ///< Short lines along the contours, in place of dots.
  bool coloured = false;   ///< The picture's colours, in place of `ink`.
  double size = 1;         ///< Scales every mark. At 1, ink covers about as much as the tone asks.
  double variation = 0.5;  ///< 0 gives ink marks of one size; more shrinks those in light areas.
  std::array<float, 3> ink{};

  bool operator==(const MarkStyle&) const = default;
};

/// All points within `radius` of a segment, in the units of `Dot`. A dot's segment has no length.
struct Mark {
  float x = 0;
  float y = 0;
  float radius = 0;
  float half_length = 0;
  float angle = 0;
  std::array<float, 3> colour{};
};

/// One mark's ends. Their angles differ by at most a quarter turn, so strokes turn the short way.
struct Move {
  Mark from;
  Mark to;

  /// Every field is linear in t, from 0 to 1.
  [[nodiscard]] Mark at(float t) const;
};

/// The moves of step `step` in a loop of stipples, where `matchings[k]` leads from stipple k to the
/// next. A dot keeps its place in the list from step to step. With no matchings, nothing moves.
std::vector<Move> moves(std::span<const Stipple> loop, std::span<const Matching> matchings,
                        std::size_t step, const MarkStyle& style);

/// An SVG of a sheet centred on the origin, `millimetres` long on its longer side. It suits a pen
/// plotter: every mark is a stroked circle or line, in an order that keeps the pen's travel short,
/// and there is no background unless `dark_paper` asks for one.
std::string to_svg(std::span<const Mark> marks, float width, float height, double millimetres,
                   bool dark_paper = false);

}  // namespace ot
