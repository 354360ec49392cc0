#include "program/device.hpp"

#include <stdexcept>

#include "ot/gpu/device.hpp"

namespace ot::program {

#if OT_HAS_GPU
DeviceOption::DeviceOption() : devices_{gpu_where_faster(), Device(), gpu_always()} {}
#else
DeviceOption::DeviceOption() {
  devices_.back() = Device([](const Device::Demand&) -> entropic::Card* {
    throw std::runtime_error("cannot use the GPU: this program was built without OT_WITH_GPU");
  });
}
#endif

void DeviceOption::declare(Parameters& table) {
  table.section("Computing");
  table
      .choice("--device", "Device", choice_,
              {{Choice::automatic, "auto", "Auto"},
               {Choice::cpu, "cpu", "CPU"},
               {Choice::gpu, "gpu", "GPU"}},
              "Where entropic transport on grids runs. Auto takes a graphics card when it has the "
              "room and is faster.")
      .expert()
      .computed();
}

std::string_view DeviceOption::used() const {
  return device().gpu_solves() > solves_before_ ? "gpu" : "cpu";
}

std::string DeviceOption::description() const {
#if OT_HAS_GPU
  if (used() == "gpu") return "Computed on the GPU: " + gpu_name();
#endif
  return "Computed on the CPU";
}

}  // namespace ot::program
