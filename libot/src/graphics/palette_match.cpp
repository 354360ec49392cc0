#include <algorithm>
#include <cmath>

#include "ot/core/error.hpp"
#include "ot/discrete/exact.hpp"
#include "ot/graphics/palette.hpp"

namespace ot {
namespace {

/// Median cut: splits the swatches along their widest channel into `count` clusters of equal size.
void cut(std::span<Swatch> swatches, Index count, Cloud& clusters, Index first) {
  const auto colour = [](const Swatch& swatch) {
    return Eigen::Array3f::Map(swatch.colour.data());
  };
  if (count == 1) {
    Eigen::Array3d sum = Eigen::Array3d::Zero();
    double mass = 0;
    for (const Swatch& swatch : swatches) {
      sum += swatch.weight * colour(swatch).cast<double>();
      mass += swatch.weight;
    }
    // On a lattice of quarter levels, the many like clusters of a grey photo become one point each.
    clusters.points.row(first) = (sum / mass * 1020).round() / 1020;
    clusters.masses[first] = mass;
    return;
  }
  Eigen::Array3f low = colour(swatches[0]);
  Eigen::Array3f high = low;
  for (const Swatch& swatch : swatches) {
    low = low.min(colour(swatch));
    high = high.max(colour(swatch));
  }
  Index channel = 0;
  (high - low).maxCoeff(&channel);
  const Index half = count / 2;
  const Index middle = std::ssize(swatches) * half / count;
  std::ranges::nth_element(swatches, swatches.begin() + middle, {},
                           [&](const Swatch& swatch) { return swatch.colour[channel]; });
  cut(swatches.first(middle), half, clusters, first);
  cut(swatches.subspan(middle), count - half, clusters, first + half);
}

Cloud cluster(Palette palette, int most) {
  const Index count = std::min<Index>(most, std::ssize(palette));
  if (count < 1)
    throw InputError("matching needs at least one colour and one cluster on each side");
  Cloud clusters{Matrix(count, 3), Vector(count)};
  cut(palette, count, clusters, 0);
  return clusters;
}

}  // namespace

Regrade match_palette(const Palette& photo, const Palette& reference, const PaletteOptions& options,
                      int clusters) {
  const Cloud from = cluster(photo, clusters);
  const Cloud to = cluster(reference, clusters);
  const Transport transport = exact(from, to, Cost::sqeuclidean, {.progress = options.progress});
  if (transport.status != Status::converged) return {transport.status};
  const auto colour = [](const Cloud& cloud, int index) {
    const Eigen::RowVector3f point = cloud.points.row(index).cast<float>();
    return Rgb{point[0], point[1], point[2]};
  };
  std::vector<ColourMove> moves;
  moves.reserve(transport.plan.size());
  for (const auto [i, j, mass] : transport.plan)
    moves.push_back({colour(from, i), colour(to, j), static_cast<float>(mass)});
  return {Status::converged, {1}, reference, fit_lut(moves, options.smoothness)};
}

}  // namespace ot
