#include "semidiscrete/convex_cell.hpp"

#include <algorithm>

namespace ot::semidiscrete {

void ConvexCell<2>::reserve(std::size_t count) {
  if (count <= points_.size()) return;
  for (auto* points : {&points_, &next_points_}) points->resize(2 * count);
  for (auto* labels : {&labels_, &next_labels_}) labels->resize(2 * count);
  heights_.resize(2 * count);
}

void ConvexCell<2>::reset(const Bounds<2>& box) {
  reserve(size_ = 4);
  for (int k = 0; k < 4; ++k) {
    points_[k] = box.corner(static_cast<Bounds<2>::CornerType>(k ^ k >> 1));
    labels_[k] = k;
  }
}

void ConvexCell<2>::assign(const ConvexCell& other) {
  reserve(size_ = other.size_);
  std::copy_n(other.points_.begin(), size_, points_.begin());
  std::copy_n(other.labels_.begin(), size_, labels_.begin());
}

bool ConvexCell<2>::clip(const Vec<2>& normal, double offset, int label, double slack) {
  reserve(2 * size_ + 1);
  double highest = -HUGE_VAL;
  for (std::size_t k = 0; k < size_; ++k)
    highest = std::max(highest, heights_[k] = normal.dot(points_[k]) - offset);
  if (highest <= slack) return false;
  heights_[size_] = heights_[0];
  points_[size_] = points_[0];
  std::size_t count = 0;
  for (std::size_t k = 0; k < size_; ++k) {
    const bool stays = heights_[k] <= 0;
    next_points_[count] = points_[k];
    next_labels_[count] = labels_[k];
    count += stays ? 1 : 0;
    if (stays == (heights_[k + 1] <= 0)) continue;
    const double share = heights_[k] / (heights_[k] - heights_[k + 1]);
    next_points_[count] = points_[k] + share * (points_[k + 1] - points_[k]);
    next_labels_[count++] = stays ? label : labels_[k];
  }
  size_ = count;
  points_.swap(next_points_);
  labels_.swap(next_labels_);
  return true;
}

void ConvexCell<3>::reserve(std::size_t count) {
  if (count <= points_.size()) return;
  count *= 2;
  points_.resize(count);
  heights_.resize(count);
  edges_.resize(4 * count);
  corners_.resize(3 * count);
  for (auto* list : {&lost_, &crossing_, &seen_, &ring_}) list->resize(4 * count);
}

void ConvexCell<3>::reset(const Bounds<3>& box) {
  // Bit k of a corner's number is its place along axis k. At every other corner the axes take
  // turns in the opposite order.
  static constexpr auto cube = [] {
    const auto slot = [](int corner, int axis) {
      return 4 * corner + ((corner ^ corner >> 1 ^ corner >> 2) & 1 ? (3 - axis) % 3 : axis);
    };
    std::array<Edge, 32> edges{};
    for (int corner = 0; corner < 8; ++corner) {
      for (int axis = 0; axis < 3; ++axis) {
        const int across = slot(corner, (axis + 1) % 3) % 4 == (slot(corner, axis) % 4 + 1) % 3
                               ? (axis + 1) % 3
                               : (axis + 2) % 3;
        edges[slot(corner, axis)] = {slot(corner ^ 1 << axis, axis),
                                     2 * across + (corner >> across & 1)};
      }
    }
    return edges;
  }();
  reserve(size_ = 8);
  for (int k = 0; k < 8; ++k) points_[k] = box.corner(static_cast<Bounds<3>::CornerType>(k));
  std::ranges::copy(cube, edges_.begin());
}

void ConvexCell<3>::assign(const ConvexCell& other) {
  reserve(size_ = other.size_);
  std::copy_n(other.points_.begin(), size_, points_.begin());
  std::copy_n(other.edges_.begin(), 4 * size_, edges_.begin());
}

bool ConvexCell<3>::clip(const Vec<3>& normal, double offset, int label, double slack) {
  reserve(3 * size_);
  const int size = static_cast<int>(size_);
  Vec<3>* const points = points_.data();
  Edge* const edges = edges_.data();
  double* const heights = heights_.data();
  int* const lost = lost_.data();
  int* const crossing = crossing_.data();

  int losses = 0;
  double highest = -HUGE_VAL;
  for (int k = 0; k < size; ++k) {
    const double height = normal.dot(points[k]) - offset;
    heights[k] = height;
    highest = std::max(highest, height);
    lost[losses] = k;
    losses += height > 0 ? 1 : 0;
  }
  if (highest <= slack) return false;

  int gains = 0;
  for (int k = 0; k < losses; ++k) {
    for (int edge = 4 * lost[k]; edge < 4 * lost[k] + 3; ++edge) {
      crossing[gains] = edge;
      gains += heights[edges[edge].twin >> 2] > 0 ? 0 : 1;
    }
  }
  // A new vertex on each edge that crosses the plane. Its first edge leads to the end that stays.
  for (int k = 0; k < gains; ++k) {
    const int outer = crossing[k];
    const int inner = edges[outer].twin;
    const int made = 4 * (size + k);
    const double share = heights[inner >> 2] / (heights[inner >> 2] - heights[outer >> 2]);
    points[size + k] = points[inner >> 2] + share * (points[outer >> 2] - points[inner >> 2]);
    edges[made] = {inner, edges[outer].label};
    edges[made + 1].label = edges[inner].label;
    edges[made + 2].label = label;
    edges[inner].twin = edges[outer].twin = made;
  }
  // Each is joined to the next one around the facet that it is on.
  for (int k = 0; k < gains; ++k) {
    int edge = crossing[k];
    do {
      edge = edges[turn(edge)].twin;
    } while (edge < 4 * size);
    const int made = 4 * (size + k);
    edges[made + 1].twin = edge + 2;
    edges[edge + 2].twin = made + 1;
  }
  // The last vertices fill the places of the lost ones, from the end.
  int last = size + gains;
  for (int k = losses - 1; k >= 0; --k) {
    if (lost[k] == --last) continue;
    points[lost[k]] = points[last];
    for (int j = 0; j < 3; ++j) {
      const Edge edge = edges[4 * last + j];
      edges[4 * lost[k] + j] = edge;
      edges[edge.twin].twin = 4 * lost[k] + j;
    }
  }
  size_ = last;
  return true;
}

}  // namespace ot::semidiscrete
