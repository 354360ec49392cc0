#include <iostream>
#include <ot/discrete/exact.hpp>

int main() try {
  const ot::Cloud source{ot::Matrix{{0, 0}, {1, 0}}};  // One point a row, with equal masses.
  const ot::Cloud target{ot::Matrix{{1, 1}, {0, 1}}};
  const ot::Transport result = ot::exact(source, target, ot::Cost::sqeuclidean);
  if (result.status != ot::Status::converged) return 1;
  std::cout << "cost " << result.cost << '\n';
  for (const auto [i, j, mass] : result.plan) std::cout << i << " -> " << j << ": " << mass << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
