#pragma once

#include "ot/video/deflicker.hpp"
#include "program/parameters.hpp"

namespace ot::demo {

/// Which model the learned method runs, and where.
struct NetworkSettings {
  std::filesystem::path model;  ///< Empty for the one that is built in.
  bool on_cuda = false;

  void declare(program::Parameters& table);
  /// Throws InputError.
  [[nodiscard]] Network load() const;
};

}  // namespace ot::demo
