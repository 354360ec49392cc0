#pragma once

#include "ot/entropic/device.hpp"

namespace ot::test {

/// What the tests' grids are solved on. test-entropic and test-gpu hold the same tests, and each
/// defines this.
Device device();

}  // namespace ot::test
