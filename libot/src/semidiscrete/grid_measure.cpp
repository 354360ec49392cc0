// By the divergence theorem: a cell's integrals are those, over its facets, of the running
// integrals along the grid's last axis. The work grows with the cell's surface, not its volume.

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "semidiscrete/measure.hpp"

namespace ot::semidiscrete {
namespace {

/// Splits a flat convex ring where one coordinate passes `level`.
void split(const std::vector<Vec<3>>& ring, int axis, double level, std::vector<Vec<3>>& below,
           std::vector<Vec<3>>& above) {
  below.clear();
  above.clear();
  const Vec<3>* from = &ring.back();
  for (const Vec<3>& to : ring) {
    if (((*from)[axis] <= level) != (to[axis] <= level)) {
      below.emplace_back(*from +
                         (level - (*from)[axis]) / (to[axis] - (*from)[axis]) * (to - *from));
      above.push_back(below.back());
    }
    (to[axis] <= level ? below : above).push_back(to);
    from = &to;
  }
}

/// It works in the grid's own coordinates, in which cells have sides of 1.
template <int D>
class GridMeasure final : public Measure<D> {
 public:
  GridMeasure(const Bounds<D>& bounds, const std::array<int, D>& sides, const Vector& masses)
      : Measure<D>(bounds),
        sides_(sides.data()),
        step_(bounds.sizes().array() / sides_.template cast<double>()),
        entries_(masses.size()) {
    const int length = sides[last];
    parallel_for(static_cast<int>(masses.size() / length), 64, [&](int line) {
      Entry running;
      for (int k = 0; k < length; ++k) {
        const Index at = Index{line} * length + k;
        running.density = masses[at];
        entries_[at] = running;
        running.mass += masses[at];
        running.first += masses[at] * (k + 0.5);
        running.second += masses[at] * ((k + 1.0) * k + 1.0 / 3);
      }
    });
  }

  Moments<D> integrate(WalledCell<D>& cell) const override {
    const auto to_grid = [&](const Vec<D>& point) -> Vec<D> {
      return (point - this->box.min()).array() / step_;
    };
    Sums sums{{to_grid(cell.shape.vertices()[0])}};
    cell.shape.for_facets([&](int label, std::span<const Vec<D>> corners) {
      sums.area = sums.facet_mass = 0;
      if constexpr (D == 2) {
        add_edge(to_grid(corners[0]), to_grid(corners[1]), sums);
      } else {
        cell.rings[0].resize(corners.size());
        std::ranges::transform(corners, cell.rings[0].begin(), to_grid);
        slice(0, Place::Zero(), cell.rings.data(), sums);
      }
      cell.walls[label].area += sums.area;
      cell.walls[label].mass += sums.facet_mass / step_.prod();
    });
    const Moments<D>& found = sums.moments;
    const auto stretch = step_.matrix().asDiagonal();
    if (!(found.mass > 1e-12 * sums.magnitude)) return {cell.shape.vertices()[0]};
    return {cell.shape.vertices()[0], found.mass, stretch * found.first,
            stretch * found.second * stretch};
  }

 private:
  static constexpr int last = D - 1;
  using Place = Eigen::Array<int, D, 1>;

  /// A grid cell's density, and the integrals of 1, z and z² along its line up to it.
  struct Entry {
    double density = 0;
    double mass = 0;
    double first = 0;
    double second = 0;
  };

  struct Sums {
    Moments<D> moments;
    double magnitude = 0;  ///< Of the terms of the mass, to tell rounding from mass.
    double area = 0;
    double facet_mass = 0;
  };

  [[nodiscard]] int cell_at(double place, int axis) const {
    return std::clamp(static_cast<int>(place), 0, sides_[axis] - 1);
  }

  [[nodiscard]] const Entry& entry(const Place& place) const {
    Index at = 0;
    for (int axis = 0; axis < D; ++axis) at = at * sides_[axis] + place[axis];
    return entries_[at];
  }

  /// One point of a rule that is exact for cubics, in the grid cell that starts at `floor`.
  static void add_point(const Entry& start, double floor, const Vec<D>& point, double flux,
                        Sums& sums) {
    Moments<D>& moments = sums.moments;
    const double z = moments.origin[last];
    const Vec<D> x = point - moments.origin;
    const double low = floor - z;
    const double part = start.density * (x[last] - low);
    const double mass = flux * (start.mass + part);
    const double before = start.first - z * start.mass;
    const double first = flux * (before + part * (x[last] + low) / 2);
    moments.mass += mass;
    sums.magnitude += std::abs(mass);
    moments.first[last] += first;
    moments.second(last, last) +=
        flux * (start.second - z * (start.first + before) +
                part * (1.0 / 3) * (x[last] * (x[last] + low) + low * low));
    for (int i = 0; i < last; ++i) {
      moments.first[i] += mass * x[i];
      moments.second(last, i) += first * x[i];
      for (int j = 0; j <= i; ++j) moments.second(i, j) += mass * x[i] * x[j];
    }
  }

  void add_edge(const Vec<2>& from, const Vec<2>& to, Sums& sums) const {
    const Vec<2> way = to - from;
    Place place(cell_at(from[0], 0), cell_at(from[1], 1));
    const Place end(cell_at(to[0], 0), cell_at(to[1], 1));
    const Vec<2> pace = way.cwiseInverse();
    const auto leaves = [&](int axis) {
      if (place[axis] == end[axis]) return 2.0;
      return (place[axis] + (way[axis] > 0 ? 1 : 0) - from[axis]) * pace[axis];
    };
    for (double done = 0; done < 1;) {
      const std::array exits{leaves(0), leaves(1)};
      const int axis = exits[1] < exits[0] ? 1 : 0;
      const double share = std::min(exits[axis], 1.0) - done;
      const Entry& start = entry(place);
      for (const double gauss : {0.21132486540518713, 0.7886751345948129})
        add_point(start, place[1], from + (done + gauss * share) * way, -way[0] * share / 2, sums);
      sums.facet_mass += start.density * share;
      done = exits[axis];
      place[axis] += way[axis] > 0 ? 1 : -1;
    }
    sums.area = (way.array() * step_).matrix().norm();
    sums.facet_mass *= sums.area;
  }

  /// Cuts rings[0] into layers along this axis and the later ones.
  void slice(int axis, Place place, std::vector<Vec<3>>* rings, Sums& sums) const {
    if (rings[0].size() < 3) return;
    if (axis == D) return add_piece(rings[0], place, sums);
    const auto [low, high] =
        std::ranges::minmax_element(rings[0], {}, [&](const Vec<3>& point) { return point[axis]; });
    const int end = cell_at((*high)[axis], axis);
    for (place[axis] = cell_at((*low)[axis], axis); place[axis] < end; ++place[axis]) {
      split(rings[0], axis, place[axis] + 1, rings[2], rings[1]);
      rings[0].swap(rings[1]);
      slice(axis + 1, place, rings + 2, sums);
      if (rings[0].empty()) return;
    }
    slice(axis + 1, place, rings, sums);
  }

  void add_piece(const std::vector<Vec<3>>& ring, const Place& place, Sums& sums) const {
    const Entry& start = entry(place);
    Vec<3> total = Vec<3>::Zero();
    for (std::size_t k = 2; k < ring.size(); ++k) {
      const Vec<3> area = (ring[k - 1] - ring[0]).cross(ring[k] - ring[0]) / 2;
      total += area;
      if (start.mass + start.density == 0) continue;
      const Vec<3> sum = ring[0] + ring[k - 1] + ring[k];
      add_point(start, place[last], sum / 3, -27.0 / 48 * area[last], sums);
      for (const std::size_t j : {std::size_t{0}, k - 1, k})
        add_point(start, place[last], 0.2 * sum + 0.4 * ring[j], 25.0 / 48 * area[last], sums);
    }
    const double area = (total.array() / step_).matrix().norm() * step_.prod();
    sums.area += area;
    sums.facet_mass += start.density * area;
  }

  Place sides_;
  Eigen::Array<double, D, 1> step_;
  std::vector<Entry> entries_;
};

}  // namespace

template <int D>
std::unique_ptr<Measure<D>> grid_measure(const Bounds<D>& box, const std::array<int, D>& sides,
                                         const Vector& masses) {
  return std::make_unique<GridMeasure<D>>(box, sides, masses);
}

template std::unique_ptr<Measure<2>> grid_measure<2>(const Bounds<2>&, const std::array<int, 2>&,
                                                     const Vector&);
template std::unique_ptr<Measure<3>> grid_measure<3>(const Bounds<3>&, const std::array<int, 3>&,
                                                     const Vector&);

}  // namespace ot::semidiscrete
