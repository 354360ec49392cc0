#include "ot/graphics/stipple_motion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "ot/core/error.hpp"
#include "ot/discrete/exact.hpp"

namespace ot {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

void check_counts(const Stipple& from, const Stipple& to) {
  if (from.dots.size() == to.dots.size()) return;
  throw InputError(fmt::format("cannot match {} dots to {}", from.dots.size(), to.dots.size()));
}

Cloud positions(const Stipple& stipple) {
  Matrix points(stipple.dots.size(), 2);
  for (Index i = 0; i < points.rows(); ++i) points.row(i) << stipple.dots[i].x, stipple.dots[i].y;
  return {points};
}

Mark to_mark(const Stipple& stipple, int index, const MarkStyle& style) {
  const Dot& dot = stipple.dots[index];
  // Ink marks give tone by their number. Coloured ones carry it themselves, so they fill their
  // cells, up to a size that still reads as a mark.
  const double share = style.coloured ? (style.strokes ? 1.3 : 0.88) / std::max(dot.ink, 0.15F)
                                      : 1.05 * std::pow(std::max(dot.ink, 0.05F), style.variation);
  const double area = stipple.area_per_dot * share * style.size * style.size;
  const float elongation = style.strokes ? 4.5F : 0;
  const auto radius = static_cast<float>(std::sqrt(area / (pi + 4 * elongation)));
  return {dot.x,     dot.y,
          radius,    elongation * radius,
          dot.angle, style.coloured ? dot.colour : style.ink};
}

}  // namespace

Matching match_optimally(const Stipple& from, const Stipple& to, Cost cost,
                         const Progress& progress) {
  check_counts(from, to);
  const Transport transport = exact(positions(from), positions(to), cost, {.progress = progress});
  Matching matching{transport.status, std::vector<int>(transport.plan.size()), transport.cost};
  std::ranges::transform(transport.plan, matching.targets.begin(), &PlanEntry::target);
  return matching;
}

Matching match_randomly(const Stipple& from, const Stipple& to, Cost cost, std::uint64_t seed) {
  check_counts(from, to);
  Matching matching{Status::converged, std::vector<int>(from.dots.size())};
  std::iota(matching.targets.begin(), matching.targets.end(), 0);
  std::ranges::shuffle(matching.targets, std::mt19937_64(seed));
  for (std::size_t i = 0; i < from.dots.size(); ++i) {
    const Dot& target = to.dots[matching.targets[i]];
    matching.cost += evaluate(cost, std::array<double, 2>{from.dots[i].x, from.dots[i].y},
                              std::array<double, 2>{target.x, target.y}) /
                     static_cast<double>(from.dots.size());
  }
  return matching;
}

Matching reversed(const Matching& matching) {
  Matching back = matching;
  for (int i = 0; i < std::ssize(matching.targets); ++i) back.targets[matching.targets[i]] = i;
  return back;
}

Mark Move::at(float t) const {
  Mark mark{std::lerp(from.x, to.x, t), std::lerp(from.y, to.y, t),
            std::lerp(from.radius, to.radius, t), std::lerp(from.half_length, to.half_length, t),
            std::lerp(from.angle, to.angle, t)};
  for (int c = 0; c < 3; ++c) mark.colour[c] = std::lerp(from.colour[c], to.colour[c], t);
  return mark;
}

std::vector<Move> moves(std::span<const Stipple> loop, std::span<const Matching> matchings,
                        std::size_t step, const MarkStyle& style) {
  const auto fits = [&](std::size_t size) { return size == loop[0].dots.size(); };
  if (step >= loop.size() || (!matchings.empty() && matchings.size() != loop.size()) ||
      !std::ranges::all_of(loop, fits, [](const Stipple& one) { return one.dots.size(); }) ||
      !std::ranges::all_of(matchings, fits,
                           [](const Matching& one) { return one.targets.size(); })) {
    throw InputError("the stipples, matchings and step of a loop do not agree");
  }
  std::vector<Move> result(loop[step].dots.size());
  for (int i = 0; i < std::ssize(result); ++i) {
    if (matchings.empty()) {
      result[i].to = result[i].from = to_mark(loop[step], i, style);
      continue;
    }
    int dot = i;
    for (const Matching& earlier : matchings.first(step)) dot = earlier.targets[dot];
    Move& move = result[i];
    move.from = to_mark(loop[step], dot, style);
    move.to = to_mark(loop[(step + 1) % loop.size()], matchings[step].targets[dot], style);
    move.to.angle = move.from.angle + std::remainder(move.to.angle - move.from.angle, pi);
  }
  return result;
}

}  // namespace ot
