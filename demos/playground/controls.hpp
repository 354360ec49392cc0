#pragma once

#include "playground/lab.hpp"

namespace ot::demo {

inline std::string letter_of(int slot) {
  return {static_cast<char>('A' + slot)};
}

/// What the user can give and set.
struct PlaygroundControls {
  static viewer::Description describe();
  /// `results` is the result that is shown, if any. It decides which widgets are.
  void declare(program::Parameters& table, const std::optional<Results>& results);

  Settings settings;
  double time = 0.5;
  double brush = 0.05;
  bool erases = false;

 private:
  void declare_inputs(program::Parameters& table, const std::optional<Results>& results);
};

}  // namespace ot::demo
