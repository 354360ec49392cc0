#pragma once

#include <random>
#include <vector>

namespace ot {

/// Uniform between 0 and 1, both left out, and the same with any standard library.
inline double draw_uniform(std::mt19937_64& random) {
  return (static_cast<double>(random() >> 12) + 0.5) * 0x1p-52;
}

/// Which of `size` items lie at `count` equal steps of mass(item), in order.
template <class Mass>
std::vector<int> equal_steps(int size, int count, const Mass& mass) {
  std::vector<int> chosen;
  if (size == 0) return chosen;
  double total = 0;
  for (int item = 0; item < size; ++item) total += mass(item);
  chosen.reserve(count);
  double passed = mass(0);
  for (int item = 0, step = 0; step < count; ++step) {
    while (passed * count < (step + 0.5) * total && item + 1 < size) passed += mass(++item);
    chosen.push_back(item);
  }
  return chosen;
}

}  // namespace ot
