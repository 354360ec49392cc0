#pragma once

// Training pairs for the consistency network: short runs of frames, before and after a filter that
// is unstable from one frame to the next.

#include <span>

#include "ot/core/progress.hpp"
#include "ot/video/flow.hpp"

namespace ot {

inline constexpr int pair_frames = 10;

using Snippet = std::array<Colours, pair_frames>;

/// `count` square runs of frames, in random order, from random places and scales. Three quarters
/// come from clips if there are photos too, which are clips of one frame: over those the camera
/// drifts and a patch moves. None holds a cut. Fewer after a stop. Throws InputError on a clip with
/// no shot that is long enough.
std::vector<Snippet> gather_snippets(std::span<const Clip> sources, int count, int side,
                                     std::uint32_t seed, const Progress& progress = {});

enum class UnstableFilter { colour_transfer, stipple, intrinsic, levels, local_tone, steady };
inline constexpr int unstable_filters = 6;

/// `other` lends its palette. `steady` does not flicker, and teaches the network to leave be.
void apply_unstable(UnstableFilter filter, Snippet& frames, const Colours& other,
                    std::uint32_t seed);

struct TrainingPair {
  Snippet original;
  Snippet processed;
  std::array<Flow, pair_frames - 1> to_last;  ///< From each frame after the first.
  std::array<Flow, pair_frames - 1> to_first;
};

/// Of a random snippet, perhaps reversed or turned, through one or two random filters.
TrainingPair make_training_pair(std::span<const Snippet> snippets, std::uint32_t seed);

}  // namespace ot
