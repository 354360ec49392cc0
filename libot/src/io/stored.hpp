#pragma once

#include <algorithm>
#include <array>
#include <bit>

namespace ot::io {

/// The number whose bytes start at `at`. With `swap`, they are in the other byte order.
template <typename Stored>
double load(const char* at, bool swap) {
  std::array<char, sizeof(Stored)> bytes;
  std::copy_n(at, bytes.size(), bytes.begin());
  if (swap) std::ranges::reverse(bytes);
  return static_cast<double>(std::bit_cast<Stored>(bytes));
}

}  // namespace ot::io
