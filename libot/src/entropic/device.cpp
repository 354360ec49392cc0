#include "ot/entropic/device.hpp"

#include <atomic>

namespace ot {

struct Device::State {
  Chooser choose;
  std::atomic<std::int64_t> gpu_solves = 0;
};

Device::Device(Chooser chooser) : state_(std::make_shared<State>()) {
  state_->choose = std::move(chooser);
}

std::int64_t Device::gpu_solves() const {
  return state_ ? state_->gpu_solves.load() : 0;
}

entropic::Card* Device::claim(const Demand& demand) const {
  return state_ ? state_->choose(demand) : nullptr;
}

void Device::count_gpu_solve() const {
  ++state_->gpu_solves;
}

}  // namespace ot
