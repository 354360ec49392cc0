#pragma once

#include <algorithm>
#include <cmath>

#include "lagrangian/site_tree.hpp"

namespace ot::lagrangian {

/// From one of the tree's own points to its neighbour of this rank, or `limit` if that is less.
inline double neighbour_distance(const SiteTree& tree, const double* point, int rank,
                                 double limit) {
  std::vector<float> squares;
  tree.for_leaves(point, limit, [&](int, const SiteTree::Leaf& leaf) {
    std::ranges::copy_if(leaf, std::back_inserter(squares),
                         [](float square) { return square < 1; });
  });
  if (std::ssize(squares) <= rank) return limit;
  std::ranges::nth_element(squares, squares.begin() + rank);
  return limit * std::sqrt(squares[rank]);
}

}  // namespace ot::lagrangian
