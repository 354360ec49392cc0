#include "graphics/lloyd.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "core/parallel.hpp"
#include "core/sampling.hpp"
#include "graphics/hilbert.hpp"

namespace ot {
namespace {

using Eigen::Vector2d;

/// Cells are integrated along this many lines, and sites binned in this many columns, a spacing.
constexpr double lines_per_spacing = 6;
constexpr double columns_per_spacing = 3;
constexpr double max_lines = 12'000;
/// Points overshoot their centroids by this factor, which about halves the iterations.
constexpr double over_relaxation = 1.7;

std::vector<Vector2d> stratify(const Plane& density, const Vector2d& size, int count,
                               std::mt19937_64& random) {
  const int width = static_cast<int>(density.cols());
  const int height = static_cast<int>(density.rows());
  const int order = std::bit_width(static_cast<unsigned>(std::max(width, height) - 1));
  std::vector<int> pixels(std::size_t{1} << 2 * order, -1);
  parallel_for(height, 16, [&](int y) {
    for (int x = 0; x < width; ++x) {
      if (density(y, x) > 0) pixels[hilbert_index(x, y, order)] = y * width + x;
    }
  });
  std::erase(pixels, -1);

  std::vector<Vector2d> points;
  points.reserve(count);
  for (const int k : equal_steps(static_cast<int>(pixels.size()), count,
                                 [&](int item) { return density(pixels[item]); })) {
    const int row = pixels[k] / width;
    const double x = (pixels[k] % width + draw_uniform(random)) / width;
    points.emplace_back(x * size.x(), (row + draw_uniform(random)) / height * size.y());
  }
  return points;
}

/// Integrals of the weight along the rows of a plane.
class RowIntegrals {
 public:
  RowIntegrals(const Plane& density, double width)
      : columns_(static_cast<int>(density.cols())),
        pixel_(width / columns_),
        sums_(density.rows() * (columns_ + 1), Vector2d::Zero()) {
    parallel_for(static_cast<int>(density.rows()), 16, [&](int row) {
      Vector2d* sums = &sums_[static_cast<std::size_t>(row) * (columns_ + 1)];
      for (int x = 0; x < columns_; ++x) {
        const double weight = density(row, x) * density(row, x);
        sums[x + 1] = sums[x] + weight * Vector2d(1, (x + 0.5) * pixel_);
      }
    });
  }

  /// The weight and its first moment from the row's start to x.
  [[nodiscard]] Vector2d up_to(int row, double x) const {
    const double position = x / pixel_;
    const int column = std::min(static_cast<int>(position), columns_ - 1);
    const Vector2d* sums = &sums_[static_cast<std::size_t>(row) * (columns_ + 1) + column];
    const double part = (sums[1][0] - sums[0][0]) * (position - column);
    return sums[0] + part * Vector2d(1, (column * pixel_ + x) / 2);
  }

 private:
  int columns_;
  double pixel_;
  std::vector<Vector2d> sums_;
};

/// The sites in narrow columns, each sorted from the top.
struct Columns {
  struct Site {
    double x;
    double y;
    int index;
  };
  std::vector<Site> sites;
  std::vector<std::pair<int, int>> runs;  ///< The first and last site of each column that has any.

  Columns(const std::vector<Vector2d>& points, double column_width, int count)
      : sites(points.size()) {
    const auto column = [&](const Vector2d& point) {
      return std::min(static_cast<int>(point.x() / column_width), count - 1);
    };
    std::vector<int> starts(count + 1);
    for (const Vector2d& point : points) ++starts[column(point) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (int k = 0; k < count; ++k) {
      if (starts[k] < starts[k + 1]) runs.emplace_back(starts[k], starts[k + 1] - 1);
    }
    for (int i = 0; i < std::ssize(points); ++i) {
      sites[starts[column(points[i])]++] = {points[i].x(), points[i].y(), i};
    }
    parallel_for(static_cast<int>(runs.size()), 32, [&](int k) {
      std::ranges::sort(&sites[runs[k].first], &sites[runs[k].second] + 1, {}, &Site::y);
    });
  }
};

/// A cell's weight and moments along one line.
struct Slice {
  int site;
  Eigen::Vector3d moments;
};

/// Cuts horizontal lines, from the top down, into the Voronoi cells that they cross. Only a
/// column's nearest site can own part of a line, and the owners are a lower envelope of parabolas.
class LineCutter {
 public:
  LineCutter(const Columns& columns, const RowIntegrals& integrals, double width)
      : columns_(columns), integrals_(integrals), width_(width), owners_(columns.runs.size()) {
    for (const auto& run : columns.runs) nearest_.push_back(run.first);
  }

  void cut(double y, int row, std::vector<Slice>& slices) {
    int count = 0;
    for (std::size_t k = 0; k < nearest_.size(); ++k) {
      int& at = nearest_[k];
      const auto& sites = columns_.sites;
      while (at < columns_.runs[k].second && sites[at].y + sites[at + 1].y < 2 * y) ++at;
      const Columns::Site& site = sites[at];
      Owner owner{site.x, site.x * site.x + (site.y - y) * (site.y - y), 0, site.index};
      for (; count > 0; --count) {
        const Owner& last = owners_[count - 1];
        const double rise = owner.height - last.height;
        const double run = 2 * (owner.x - last.x);
        if (rise <= last.start * run) continue;
        owner.start = rise / run;
        break;
      }
      if (owner.start < width_) owners_[count++] = owner;
    }
    Vector2d before = Vector2d::Zero();
    for (int k = 0; k < count; ++k) {
      const Vector2d after = integrals_.up_to(row, k + 1 < count ? owners_[k + 1].start : width_);
      const Vector2d part = after - before;
      if (part[0] > 0) slices.push_back({owners_[k].site, {part[1], part[0] * y, part[0]}});
      before = after;
    }
  }

 private:
  struct Owner {
    double x;
    double height;  ///< The squared distance from the line's left end.
    double start;
    int site;
  };

  const Columns& columns_;
  const RowIntegrals& integrals_;
  double width_;
  std::vector<int> nearest_;
  std::vector<Owner> owners_;
};

}  // namespace

std::vector<Vector2d> spread_points(const Plane& density, const Vector2d& size, double spacing,
                                    int count, int iterations, std::uint64_t seed,
                                    const Progress& progress) {
  std::mt19937_64 random(seed);
  std::vector<Vector2d> points = stratify(density, size, count, random);
  const RowIntegrals integrals(density, size.x());
  const auto divisions = [&](double length, double per_spacing) {
    return static_cast<int>(std::clamp(length / spacing * per_spacing, 64.0, max_lines));
  };
  const int lines = divisions(size.y(), lines_per_spacing);
  const int column_count = divisions(size.x(), columns_per_spacing);
  // A fixed number of bands, summed in order, gives the same result at any thread count.
  constexpr int bands = 32;
  std::vector<std::vector<Slice>> slices(bands);
  for (int iteration = 0; iteration < iterations && !progress.cancelled(); ++iteration) {
    progress.report(static_cast<double>(iteration) / iterations, "Stippling");
    const Columns columns(points, size.x() / column_count, column_count);
    const double offset = draw_uniform(random);  // Fixed lines would pull the points into rows.
    parallel_for(bands, 1, [&](int band) {
      LineCutter cutter(columns, integrals, size.x());
      slices[band].clear();
      for (int line = lines * band / bands; line < lines * (band + 1) / bands; ++line) {
        const double down = (line + offset) / lines;
        const auto row =
            std::min(static_cast<Eigen::Index>(down * static_cast<double>(density.rows())),
                     density.rows() - 1);
        cutter.cut(down * size.y(), static_cast<int>(row), slices[band]);
      }
    });
    std::vector<Eigen::Vector3d> moments(count, Eigen::Vector3d::Zero());
    for (const auto& band : slices) {
      for (const Slice& slice : band) moments[slice.site] += slice.moments;
    }
    const double step = iteration + 2 < iterations ? over_relaxation : 1;
    for (int i = 0; i < count; ++i) {
      if (moments[i].z() <= 0) continue;
      const Vector2d centroid = moments[i].head<2>() / moments[i].z();
      points[i] = (points[i] + step * (centroid - points[i])).cwiseMax(0).cwiseMin(size);
    }
  }
  return points;
}

}  // namespace ot
