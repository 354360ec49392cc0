#pragma once

#include "ot/video/deflicker.hpp"
#include "program/parameters.hpp"

namespace ot::demo {

/// Which model the learned method runs, and where.
struct NetworkSettings {
  enum class Place { automatic, cpu, gpu };

  std::filesystem::path model;  ///< Empty for the one that is built in.
  Place place = Place::automatic;

  void declare(program::Parameters& table, const std::function<bool()>& is_used);
  /// Throws InputError.
  [[nodiscard]] Network load() const;
};

}  // namespace ot::demo
