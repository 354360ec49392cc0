#include "ot/training/pairs.hpp"

#include "training/dice.hpp"

namespace ot {
namespace {

/// Along `first`, and then along `second`.
Flow chained(const Flow& first, const Flow& second) {
  Flow whole = first;
  const std::array planes{&second.across, &second.down};
  warp_rows(first, planes, [&](const WarpedRow& row) {
    whole.across.row(row.y) += row.values.row(0);
    whole.down.row(row.y) += row.values.row(1);
  });
  return whole;
}

}  // namespace

TrainingPair make_training_pair(std::span<const Snippet> snippets, std::uint32_t seed) {
  training::Dice dice{seed};
  TrainingPair pair{snippets[dice.below(snippets.size())]};
  if (dice.chance(0.5F)) std::ranges::reverse(pair.original);
  const bool transposed = dice.chance(0.5F);
  const bool upended = dice.chance(0.5F);
  const int hue = dice.below(3);
  const float exposure = dice.scale(0.7F, 1.6F);
  for (Colours& colours : pair.original) {
    std::ranges::rotate(colours, colours.begin() + hue);
    for (Plane& plane : colours) {
      if (transposed) plane.transposeInPlace();
      if (upended) plane.reverseInPlace();
      plane = (exposure * plane).min(1);
    }
  }
  pair.processed = pair.original;
  for (int left = dice.chance(0.3F) ? 2 : 1; left > 0; --left) {
    const auto filter = static_cast<UnstableFilter>(dice.below(unstable_filters));
    const Colours& other = snippets[dice.below(snippets.size())][0];
    apply_unstable(filter, pair.processed, other, dice.seed());
  }
  for (int t = 0; t + 1 < pair_frames; ++t) {
    pair.to_last[t] = find_flow(pair.original[t + 1], pair.original[t]);
    pair.to_first[t] = t == 0 ? pair.to_last[0] : chained(pair.to_last[t], pair.to_first[t - 1]);
  }
  return pair;
}

}  // namespace ot
