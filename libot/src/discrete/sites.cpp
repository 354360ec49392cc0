#include "discrete/sites.hpp"

#include <oneapi/tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace ot::discrete {
namespace {

using Keyed = std::pair<double, int>;

Index widest_axis(const Matrix& points, std::span<const Keyed> run) {
  Index axis = 0;
  double widest = -1;
  for (Index k = 0; k < points.cols(); ++k) {
    double low = points(run[0].second, k);
    double high = low;
    for (const Keyed& point : run) {
      low = std::min(low, points(point.second, k));
      high = std::max(high, points(point.second, k));
    }
    if (high - low > widest) {
      widest = high - low;
      axis = k;
    }
  }
  return axis;
}

void split(const Matrix& points, std::span<Keyed> all, int depth, int cell) {
  const int first = cell_start(points.rows(), depth, cell);
  const std::span run = all.subspan(first, cell_start(points.rows(), depth, cell + 1) - first);
  if (run.size() <= 2) return;
  const Index axis = widest_axis(points, run);
  for (Keyed& point : run) point.first = points(point.second, axis);
  const int half = cell_start(points.rows(), depth + 1, 2 * cell + 1) - first;
  std::nth_element(run.begin(), run.begin() + half, run.end());
  const auto left = [&] { split(points, all, depth + 1, 2 * cell); };
  const auto right = [&] { split(points, all, depth + 1, 2 * cell + 1); };
  if (run.size() > 2048) {
    tbb::parallel_invoke(left, right);
  } else {
    left();
    right();
  }
}

}  // namespace

std::vector<Flow> to_flows(const Vector& masses) {
  std::vector<Flow> flows(masses.size());
  std::ranges::transform(masses, flows.begin(), [](double mass) {
    return static_cast<Flow>(std::ceil(mass / unit_mass));
  });
  return flows;
}

Sites make_sites(Side side, Matrix points, const Vector& masses) {
  Sites sites{side, std::vector<int>(masses.size()), std::move(points), to_flows(masses)};
  std::iota(sites.ids.begin(), sites.ids.end(), 0);
  return sites;
}

Sites select(const Sites& sites, const std::vector<int>& indices) {
  const std::size_t count = indices.size();
  Sites chosen{sites.side, std::vector<int>(count), Matrix(count, sites.points.cols()),
               std::vector<Flow>(count)};
  for (int i = 0; i < chosen.size(); ++i) {
    chosen.ids[i] = sites.ids[indices[i]];
    chosen.points.row(i) = sites.points.row(indices[i]);
    chosen.masses[i] = sites.masses[indices[i]];
  }
  return chosen;
}

Sites kd_sorted(const Sites& sites) {
  if (sites.points.size() == 0) return sites;
  std::vector<Keyed> keyed(sites.size());
  for (int i = 0; i < sites.size(); ++i) keyed[i].second = i;
  split(sites.points, keyed, 0, 0);
  std::vector<int> order(keyed.size());
  std::ranges::transform(keyed, order.begin(), &Keyed::second);
  return select(sites, order);
}

Sites merge_runs(const Sites& sites, std::span<const int> starts) {
  const auto masses = sites.masses.begin();
  std::vector<int> heaviest(starts.size() - 1);
  for (std::size_t k = 0; k < heaviest.size(); ++k) {
    heaviest[k] =
        static_cast<int>(std::max_element(masses + starts[k], masses + starts[k + 1]) - masses);
  }
  Sites merged = select(sites, heaviest);
  for (int k = 0; k < merged.size(); ++k) {
    merged.masses[k] = std::reduce(masses + starts[k], masses + starts[k + 1]);
    // Offsets from one member keep a run of equal points exactly where it is.
    for (int i = starts[k]; i < starts[k + 1]; ++i) {
      const double share = static_cast<double>(masses[i]) / static_cast<double>(merged.masses[k]);
      merged.points.row(k) += share * (sites.points.row(i) - sites.points.row(heaviest[k]));
    }
  }
  return merged;
}

}  // namespace ot::discrete
