#include "semidiscrete/stratify.hpp"

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "semidiscrete/site_tree.hpp"

namespace ot::semidiscrete {
namespace {

template <int D>
class Stratifier {
 public:
  Stratifier(const Measure<D>& measure, std::vector<Point>& points)
      : measure_(measure), points_(points) {}

  /// Cuts the box where its mass parts evenly between two whole numbers of points, as far as its
  /// mean and spread tell.
  void fill(const Bounds<D>& box, int first, int count, std::minstd_rand random) {
    const Moments<D> all = integrate(box);
    const bool empty = !(all.mass > 0);
    const Vec<D> mean = empty ? box.center() : Vec<D>(all.origin + all.first / all.mass);
    const auto draw = [&] { return static_cast<double>(random()) * 0x1p-31 - 0.5; };
    const Vec<D> widths =
        empty ? box.sizes() : Vec<D>((12 * all.covariance().diagonal()).cwiseAbs().cwiseSqrt());
    if (count == 1) {
      for (int k = 0; k < D; ++k) points_[first][k] = mean[k] + 0.2 * widths[k] * draw();
      return;
    }
    int axis = 0;
    widths.maxCoeff(&axis);
    const int wanted =
        std::clamp(static_cast<int>(std::lround(count * (0.5 + 0.2 * draw()))), 1, count - 1);
    Bounds<D> low = box;
    Bounds<D> high = box;
    // False position, from where the cut would be if the density were even.
    std::array<std::pair<double, double>, 2> ends{{{box.min()[axis], 0}, {box.max()[axis], count}}};
    double cut = mean[axis] + (static_cast<double>(wanted) / count - 0.5) * widths[axis];
    int below = wanted;
    for (int tries = 0; tries < 12 && !empty; ++tries) {
      const double gap = ends[1].first - ends[0].first;
      low.max()[axis] = cut = std::clamp(cut, ends[0].first + gap / 20, ends[1].first - gap / 20);
      const double held = count * integrate(low).mass / all.mass;
      below = std::clamp(static_cast<int>(std::lround(held)), 1, count - 1);
      if (std::abs(held - below) < 0.03 * std::min(below, count - below)) break;
      ends[held > wanted ? 1 : 0] = {cut, held};
      cut = std::lerp(ends[0].first, ends[1].first,
                      (wanted - ends[0].second) / (ends[1].second - ends[0].second));
    }
    if (empty) low.max()[axis] = cut;
    high.min()[axis] = low.max()[axis];
    const std::minstd_rand other(random() * 2654435761U >> 7);
    const auto left = [&] { fill(low, first, below, random); };
    const auto right = [&] { fill(high, first + below, count - below, other); };
    if (count > 64) return tbb::parallel_invoke(left, right);
    left();
    right();
  }

 private:
  Moments<D> integrate(const Bounds<D>& box) {
    WalledCell<D>& cell = rooms_.local();
    cell.reset(box);
    return measure_.integrate(cell);
  }

  const Measure<D>& measure_;
  std::vector<Point>& points_;
  tbb::enumerable_thread_specific<WalledCell<D>> rooms_;
};

}  // namespace

std::vector<Point> stratify(const Region& region, int count, std::uint64_t seed) {
  std::vector<Point> points(count, Point::Zero());
  region.visit([&]<int D>(const Measure<D>& measure) {
    Stratifier<D>(measure, points)
        .fill(measure.box, 0, count, std::minstd_rand(std::mt19937_64(seed)()));
  });
  std::vector<Point> sorted;
  sorted.reserve(count);
  for (const int k : kd_order(points)) sorted.push_back(points[k]);
  return sorted;
}

}  // namespace ot::semidiscrete
