#pragma once

#include "gpu/gl_card.hpp"
#include "ot/entropic/device.hpp"

namespace ot::gpu {

/// Why the solve cannot run on the card, or nothing if it can.
std::string obstacle(GlCard& card, const Device::Demand& demand);

/// The CPU's time over the card's, for products with the solve's kernel at a moderate size.
double advantage(GlCard& card, const Device::Demand& demand);

}  // namespace ot::gpu
