#include "graphics/plane.hpp"

#include <algorithm>
#include <cmath>

namespace ot {
namespace {

using Eigen::Index;

/// Reduces the rows and transposes, so that two calls do both axes.
Plane reduce_rows(const Plane& plane, double scale) {
  const Index rows = std::max<Index>(1, std::lround(static_cast<double>(plane.rows()) * scale));
  const double step = static_cast<double>(plane.rows()) / static_cast<double>(rows);
  Plane reduced = Plane::Zero(rows, plane.cols());
  for (Index row = 0; row < rows; ++row) {
    const double top = static_cast<double>(row) * step;
    for (double y = std::floor(top); y < std::min<double>(top + step, plane.rows()); ++y) {
      const double overlap = std::min(y + 1, top + step) - std::max(y, top);
      reduced.row(row) += static_cast<float>(overlap / step) * plane.row(static_cast<Index>(y));
    }
  }
  return reduced.transpose();
}

}  // namespace

Plane reduce(const Plane& plane, double scale) {
  return scale < 1 ? reduce_rows(reduce_rows(plane, scale), scale) : plane;
}

Plane soften(Plane plane) {
  for (int pass = 0; pass < 6; ++pass) {
    Plane next(plane.rows(), plane.cols());
    for (Index row = 0; row < plane.rows(); ++row) {
      next.row(row) = 0.5F * plane.row(row) + 0.25F * plane.row(std::max<Index>(row - 1, 0)) +
                      0.25F * plane.row(std::min(row + 1, plane.rows() - 1));
    }
    plane = next.transpose();
  }
  return plane;
}

float sample(const Plane& plane, float u, float v) {
  const auto locate = [](float position, Index size) {
    const auto extent = static_cast<float>(size);
    const float centre = std::clamp(position * extent - 0.5F, 0.0F, extent - 1);
    const auto first = static_cast<Index>(centre);
    return std::tuple{first, std::min(first + 1, size - 1), centre - static_cast<float>(first)};
  };
  const auto [left, right, across] = locate(u, plane.cols());
  const auto [top, bottom, down] = locate(v, plane.rows());
  return std::lerp(std::lerp(plane(top, left), plane(top, right), across),
                   std::lerp(plane(bottom, left), plane(bottom, right), across), down);
}

}  // namespace ot
