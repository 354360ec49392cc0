#pragma once

#include <algorithm>

#include "program/command.hpp"

namespace ot::viewer {

/// Weights set by hand for the files from number `first` on, once the list has changed. They stay
/// with their files, and are dropped when a new one comes.
inline std::vector<double> follow_files(const std::vector<double>& weights,
                                        const program::Paths& old, const program::Paths& files,
                                        int first) {
  if (old == files) return weights;
  if (weights.size() + first != old.size()) return {};
  std::vector<double> moved;
  for (std::size_t k = first; k < files.size(); ++k) {
    const auto found = std::find(old.begin() + first, old.end(), files[k]);
    if (found == old.end()) return {};
    moved.push_back(weights[found - old.begin() - first]);
  }
  return moved.size() > 1 && std::ranges::max(moved) > 0 ? moved : std::vector<double>{};
}

}  // namespace ot::viewer
