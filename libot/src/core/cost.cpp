#include "ot/core/cost.hpp"

#include <cmath>

#include "ot/core/error.hpp"
#include "ot/core/matrix.hpp"

namespace ot {

double evaluate(Cost cost, std::span<const double> x, std::span<const double> y) {
  if (x.size() != y.size()) throw InputError("the two points differ in dimension");
  const Eigen::Map<const Vector> p(x.data(), static_cast<Index>(x.size()));
  const Eigen::Map<const Vector> q(y.data(), static_cast<Index>(y.size()));
  if (cost == Cost::sqeuclidean) return (p - q).squaredNorm();
  if (cost == Cost::euclidean) return (p - q).norm();
  if (cost == Cost::cityblock) return (p - q).lpNorm<1>();
  // Unlike the arc cosine of a dot product, this form is accurate near 0 and near π.
  const double to_unit_p = 1 / p.norm();
  const double to_unit_q = 1 / q.norm();
  const double angle = 2 * std::atan2((p * to_unit_p - q * to_unit_q).norm(),
                                      (p * to_unit_p + q * to_unit_q).norm());
  return cost == Cost::geodesic ? angle : angle * angle;
}

}  // namespace ot
