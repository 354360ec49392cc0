#pragma once

#include <span>

namespace ot {

/// A cost of at least this, infinity included, forbids its pair.
inline constexpr double forbidden_cost = 1e30;

/// The built-in costs of moving a unit of mass between two points.
enum class Cost {
  sqeuclidean,  ///< |x − y|²
  euclidean,    ///< |x − y|
  cityblock,    ///< Σ |xₖ − yₖ|
  geodesic,     ///< The angle between two directions, in radians. Their lengths do not matter.
  sqgeodesic,   ///< The square of that angle.
};

constexpr bool is_spherical(Cost cost) {
  return cost == Cost::geodesic || cost == Cost::sqgeodesic;
}

/// The cost between two points of one dimension. Spherical costs need non-zero vectors.
double evaluate(Cost cost, std::span<const double> x, std::span<const double> y);

}  // namespace ot
