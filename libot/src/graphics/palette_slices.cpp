#include <Eigen/LU>
#include <algorithm>

#include "ot/core/error.hpp"
#include "ot/gaussian/gaussian.hpp"
#include "ot/graphics/palette.hpp"
#include "ot/sliced/sliced.hpp"

namespace ot {
namespace {

Matrix colours_of(const Palette& palette) {
  return Matrix::NullaryExpr(std::ssize(palette), 3,
                             [&](Index i, Index c) { return palette[i].colour[c]; });
}

Cloud cloud_of(const Palette& palette) {
  return {colours_of(palette),
          Vector::NullaryExpr(std::ssize(palette), [&](Index i) { return palette[i].weight; })};
}

Rgb to_rgb(const Eigen::RowVector3d& colour) {
  const Eigen::Array3f clamped = colour.cast<float>().cwiseMax(0).cwiseMin(1);
  return {clamped[0], clamped[1], clamped[2]};
}

Palette palette_from(const Matrix& colours) {
  Palette palette(colours.rows());
  for (Index i = 0; i < colours.rows(); ++i) palette[i] = {to_rgb(colours.row(i)), 1};
  return palette;
}

}  // namespace

Regrade slice_palette(const Palette& photo, const Palette& reference, const PaletteOptions& options,
                      int directions, double share) {
  if (!(share >= 0.05 && share <= 1)) throw InputError("the share must be from 0.05 to 1");
  constexpr int few = 20'000;
  const SlicedOptions slicing{directions, share < 1, 0, options.progress};
  const Palette from = slicing.partial ? thin(photo, few) : photo;
  const MovedPoints moved =
      slicing.partial
          ? sliced_match({colours_of(from)},
                         {colours_of(thin(reference, static_cast<int>(few / share)))}, slicing)
          : sliced_match_binned(cloud_of(from), cloud_of(reference), slicing);
  if (moved.status != Status::converged) return {moved.status};
  std::vector<ColourMove> moves(from.size());
  for (Index i = 0; i < moved.points.rows(); ++i)
    moves[i] = {from[i].colour, to_rgb(moved.points.row(i)), from[i].weight};
  return {Status::converged,
          {1},
          slicing.partial ? palette_from(moved.points) : reference,
          fit_lut(moves, options.smoothness)};
}

Regrade match_moments(const Palette& photo, const Palette& reference) {
  std::array ends{fit_gaussian(cloud_of(photo)), fit_gaussian(cloud_of(reference))};
  // Differences as slight as noise are carried along, so that a grey or flat photo stays clean.
  const Eigen::Matrix3d noise = std::pow(1.0 / 255, 2) * Eigen::Matrix3d::Identity();
  for (Gaussian& end : ends) end.covariance += noise;
  const Eigen::Matrix3d doubt = noise * Eigen::Matrix3d(ends[0].covariance).inverse();
  const Eigen::Matrix3d stretch =
      gaussian_map(ends[0], ends[1]).matrix * (Eigen::Matrix3d::Identity() - doubt) + doubt;
  Regrade result{Status::converged, {1}, reference};
  for (Rgb& node : result.lut.nodes)
    node = to_rgb(stretch * (Eigen::Vector3d(node[0], node[1], node[2]) - ends[0].mean) +
                  ends[1].mean);
  return result;
}

Palette common_palette(std::span<const Palette> palettes, const Progress& progress) {
  std::vector<Cloud> clouds;
  for (const Palette& palette : palettes) clouds.push_back({colours_of(thin(palette, 20'000))});
  return palette_from(sliced_barycenter(clouds, {}, {.progress = progress}).points);
}

}  // namespace ot
