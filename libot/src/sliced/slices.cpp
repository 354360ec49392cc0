#include "sliced/slices.hpp"

#include <fmt/format.h>

#include <Eigen/QR>
#include <cmath>
#include <numbers>
#include <random>

#include "core/sampling.hpp"
#include "ot/core/error.hpp"

namespace ot {
namespace sliced {

Points::Points(const Cloud& cloud, const Eigen::RowVectorXd& origin, std::string_view name)
    : places(cloud.points.rowwise() - origin) {
  if (cloud.masses.size() > 0) masses = normalized_masses(cloud.masses, places.rows(), name);
}

Eigen::RowVectorXd check_pair(const Cloud& source, const Cloud& target,
                              const SlicedOptions& options) {
  check_clouds(source.points, target.points, Cost::sqeuclidean);
  if (options.directions < 1) throw InputError("there must be at least one direction");
  if (options.partial && source.masses.size() + target.masses.size() > 0)
    throw InputError("partial transport takes no masses");
  if (options.partial && source.points.rows() > target.points.rows()) {
    throw InputError(fmt::format("partial transport has {} sources for only {} targets",
                                 source.points.rows(), target.points.rows()));
  }
  return target.points.colwise().mean();
}

Matrix random_bases(int count, Index dimension, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  Matrix all(count, dimension);
  for (Index first = 0; first < count; first += dimension) {
    const Index some = std::min(dimension, count - first);
    Eigen::MatrixXd normals(dimension, some);
    for (double& value : normals.reshaped()) {
      const double radius = std::sqrt(-2 * std::log(draw_uniform(random)));
      value = radius * std::cos(2 * std::numbers::pi * draw_uniform(random));
    }
    all.middleRows(first, some) =
        (normals.householderQr().householderQ() * Eigen::MatrixXd::Identity(dimension, some))
            .transpose();
  }
  return all;
}

}  // namespace sliced

Matrix slice_directions(int count, Index dimension, std::uint64_t seed) {
  if (count < 1 || dimension < 1)
    throw InputError("there must be at least one direction and one dimension");
  // Not those that a matching with this seed has just made perfect.
  if (dimension != 2) return sliced::random_bases(count, dimension, ~seed);
  std::mt19937_64 random(seed);
  const double start = draw_uniform(random);
  return Matrix::NullaryExpr(count, 2, [&](Index k, Index axis) {
    const double angle = std::numbers::pi * (start + static_cast<double>(k)) / count;
    return axis == 0 ? std::cos(angle) : std::sin(angle);
  });
}

}  // namespace ot
