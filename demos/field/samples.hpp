#pragma once

#include "field/field.hpp"

namespace ot::demo {

/// Each takes 0 for A and 1 for B.

/// A constant, plus the difference of two Gaussians.
Field sample_signal(int end);
/// Two coloured lights.
Field sample_picture(int end);
/// A sky with its sun.
Field sample_panorama(int end);

}  // namespace ot::demo
