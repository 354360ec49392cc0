#pragma once

// A look and a flicker to try deflickering on, so that the right answer is known.

#include "ot/core/clip.hpp"

namespace ot {

/// Strong and steady: more contrast and colour, teal shadows and warm lights, local contrast, a
/// vignette, and a warm band across the top.
void apply_trial_look(Colours& colours);

/// Gain, gamma and colour casts of mean zero, some of them local, which differ for each `number`.
void apply_trial_flicker(Colours& colours, std::int64_t number, std::uint32_t seed = 0);

/// The clip with change(colours, number) made to each frame.
Clip changed(const Clip& clip, std::function<void(Colours&, std::int64_t)> change);

}  // namespace ot
