#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace ot {

namespace entropic {
class Card;
}

/// Where entropic solves on grids run. The default is the CPU; `ot/gpu/device.hpp` makes others.
/// Copies are the same device, and any thread may use one.
class Device {
 public:
  /// A solve that is about to start.
  struct Demand {
    std::vector<std::size_t> shape;
    double epsilon = 2;
    double fields = 0;  ///< How many arrays of that shape it will hold at once.
  };
  /// Gives the card for a solve, or null for the CPU. It may throw.
  using Chooser = std::function<entropic::Card*(const Demand&)>;

  Device() = default;
  explicit Device(Chooser chooser);

  /// How many of the solves on this device have run on a GPU.
  [[nodiscard]] std::int64_t gpu_solves() const;

  // For the library's solvers.
  [[nodiscard]] entropic::Card* claim(const Demand& demand) const;
  void count_gpu_solve() const;

  bool operator==(const Device&) const = default;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace ot
