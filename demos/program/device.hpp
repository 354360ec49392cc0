#pragma once

#include <array>

#include "ot/entropic/device.hpp"
#include "program/parameters.hpp"

namespace ot::program {

/// The --device flag.
class DeviceOption {
 public:
  DeviceOption();

  void declare(Parameters& table);

  /// The same one for as long as the choice is.
  [[nodiscard]] const Device& device() const { return devices_[static_cast<int>(choice_)]; }

  /// Starts to count what runs from now on.
  void restart() { solves_before_ = device().gpu_solves(); }
  /// For the JSON: "gpu" if any solve since then has run there, and otherwise "cpu".
  [[nodiscard]] std::string_view used() const;
  /// The same in words, with the card's name.
  [[nodiscard]] std::string description() const;

 private:
  enum class Choice { automatic, cpu, gpu };
  Choice choice_ = Choice::automatic;
  std::array<Device, 3> devices_;
  std::int64_t solves_before_ = 0;
};

}  // namespace ot::program
