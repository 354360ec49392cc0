#pragma once

#include <cstdint>

namespace ot {

/// The place of cell (x, y) along a Hilbert curve through a square of side 2^order ≤ 65,536.
constexpr std::uint32_t hilbert_index(std::uint32_t x, std::uint32_t y, int order) {
  std::uint32_t index = 0;
  for (int bit = order - 1; bit >= 0; --bit) {
    const std::uint32_t right = x >> bit & 1;
    const std::uint32_t up = y >> bit & 1;
    index = index << 2 | (3 * right ^ up);
    // The two lower quarters are transposed, and the right one of them is also reversed.
    const std::uint32_t reverse = 0 - (right & ~up);
    const std::uint32_t transpose = (x ^ y) & (up - 1);
    x ^= reverse ^ transpose;
    y ^= reverse ^ transpose;
  }
  return index;
}

}  // namespace ot
