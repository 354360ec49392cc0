#include "ot/lagrangian/grid_interpolation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "ot/core/error.hpp"

namespace ot {
namespace {

using Shape = std::vector<std::size_t>;

Index cells_of(const Shape& shape) {
  return std::reduce(shape.begin(), shape.end(), Index{1}, std::multiplies());
}

Eigen::Map<const Vector> vector_of(const Array& array) {
  return {array.values.data(), std::ssize(array.values)};
}

void check(const Array& array, std::string_view name) {
  if (array.shape.empty() || array.shape.size() > 6 || array.values.empty() ||
      cells_of(array.shape) != std::ssize(array.values)) {
    throw InputError(fmt::format("the {} array must have cells, and 1 to 6 dimensions", name));
  }
  const auto bad =
      std::ranges::find_if(array.values, [](double value) { return !(std::abs(value) < 1e100); });
  if (bad != array.values.end())
    throw InputError(
        fmt::format("value {} of the {} array is not finite", bad - array.values.begin(), name));
}

Sites sites_of(const Shape& reduced, const Shape& full, Space space) {
  const Index count = cells_of(reduced);
  const auto rank = std::ssize(reduced);
  Matrix points(count, rank);
  Index stride = count;
  double volume = 1;
  for (Index k = 0; k < rank; ++k) {
    const auto side = static_cast<Index>(reduced[k]);
    const double span = space == Space::sphere ? std::numbers::pi * static_cast<double>(k + 1)
                                               : static_cast<double>(full[k]);
    const double step = span / static_cast<double>(side);
    stride /= side;
    volume *= step;
    for (Index i = 0; i < count; ++i) {
      const Index place = i / stride % side;
      points(i, k) = step * (static_cast<double>(place) + 0.5);
    }
  }
  if (space == Space::euclidean) return Sites(points, space, Vector::Constant(count, volume));
  const Eigen::ArrayXd radii = points.col(0).array().sin();
  Matrix directions(count, 3);
  directions << radii * points.col(1).array().cos(), radii * points.col(1).array().sin(),
      points.col(0).array().cos();
  return Sites(directions, space, volume * radii);
}

/// Whether most of a 2-D array's border is far from 0, as a photograph's is.
bool fills_border(const Array& array) {
  const auto values = vector_of(array).reshaped(array.shape[1], array.shape[0]).array().abs();
  const auto lit = values > 0.02 * values.maxCoeff();
  const Index count = lit.topRows(1).count() + lit.bottomRows(1).count() + lit.leftCols(1).count() +
                      lit.rightCols(1).count();
  return count > values.rows() + values.cols();
}

/// Of a flat grid of two dimensions.
SampledFunction with_margin(const Sites& sites, const Vector& values, const Shape& shape,
                            Index margin) {
  const Eigen::Array2i size(shape[0], shape[1]);
  const Eigen::Array2i wide = size + 2 * static_cast<int>(margin);
  const Eigen::Array2d step = 2 * sites.points().row(0);
  Matrix points(wide.prod(), 2);
  Vector repeated(wide.prod());
  for (int k = 0; k < wide.prod(); ++k) {
    const Eigen::Array2i cell = Eigen::Array2i(k / wide[1], k % wide[1]) - static_cast<int>(margin);
    const Eigen::Array2i inner = cell.max(0).min(size - 1);
    points.row(k) = (cell.cast<double>() + 0.5) * step;
    repeated[k] = values[inner[0] * size[1] + inner[1]];
  }
  return {Sites(points, Space::euclidean, Vector::Constant(wide.prod(), step.prod())), repeated};
}

}  // namespace

Array resized(const Array& array, const Shape& shape) {
  Array current = array;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const auto from = static_cast<Index>(current.shape[axis]);
    const auto to = static_cast<Index>(shape[axis]);
    if (from == to) continue;
    const Index inner =
        cells_of({current.shape.begin() + static_cast<Index>(axis) + 1, current.shape.end()});
    const Index outer = std::ssize(current.values) / from / inner;
    current.shape[axis] = to;
    std::vector<double> next(outer * to * inner, 0);
    const double ratio = static_cast<double>(from) / static_cast<double>(to);
    // A box as wide as the larger cell takes the mean of the cells under it.
    const double width = std::max(ratio, 1.0);
    for (Index block = 0; block < outer; ++block) {
      for (Index i = 0; i < to; ++i) {
        const double low = std::clamp((static_cast<double>(i) + 0.5) * ratio - width / 2, 0.0,
                                      static_cast<double>(from) - width);
        double* out = &next[(block * to + i) * inner];
        for (auto j = static_cast<Index>(low); j < from && static_cast<double>(j) < low + width;
             ++j) {
          const auto start = static_cast<double>(j);
          const double share = (std::min(start + 1, low + width) - std::max(start, low)) / width;
          const double* in = &current.values[(block * from + j) * inner];
          for (Index k = 0; k < inner; ++k) out[k] += share * in[k];
        }
      }
    }
    current.values = std::move(next);
  }
  return current;
}

GridInterpolation::GridInterpolation(const Array& from, const Array& to,
                                     const GridInterpolationOptions& options)
    : shape_(from.shape), reduced_(from.shape) {
  check(from, "first");
  check(to, "second");
  if (to.shape.size() != shape_.size()) {
    throw InputError(fmt::format("the first array has {} dimensions, but the second has {}",
                                 shape_.size(), to.shape.size()));
  }
  if (options.space == Space::sphere && shape_.size() != 2)
    throw InputError("an array on the sphere has two dimensions");
  for (double step = 1; cells_of(reduced_) > std::max<Index>(options.max_cells, 1); step *= 1.02) {
    for (std::size_t k = 0; k < shape_.size(); ++k)
      reduced_[k] = static_cast<std::size_t>(std::ceil(static_cast<double>(shape_[k]) / step));
  }
  const std::array ends{from, resized(to, shape_)};
  const Sites& sites = sites_.emplace(sites_of(reduced_, shape_, options.space));
  // Particles at a border must be heavy to make up for their lost halves, which shows once they
  // move. So a picture's border is repeated outwards.
  const double spacing = std::sqrt(std::max(
      static_cast<double>(sites.size()) / options.interpolation.particles.max_particles, 1.0));
  const bool is_picture = options.space == Space::euclidean && shape_.size() == 2 &&
                          std::ranges::all_of(ends, fills_border);
  const Index margin = is_picture
                           ? std::min<Index>(std::lround(2 * spacing),
                                             static_cast<Index>(std::ranges::min(reduced_) / 8))
                           : 0;
  const auto function = [&](const Array& end) {
    const Vector values = vector_of(resized(end, reduced_));
    return margin > 0 ? with_margin(sites, values, reduced_, margin)
                      : SampledFunction{sites, values};
  };
  interpolation_ = interpolate(function(ends[0]), function(ends[1]), options.interpolation);
  if (status() != Status::converged) return;
  for (const int end : {0, 1}) {
    fits_[end] = vector_of(moved(end));
    residues_[end] = vector_of(ends[end]) - fits_[end];
    sums_[end] = vector_of(ends[end]).sum();
  }
  for (const int sign : {-1, 1}) {
    if (std::ranges::all_of(
            ends, [&](const Array& end) { return (sign * vector_of(end)).minCoeff() >= 0; }))
      sign_ = sign;
  }
}

Array GridInterpolation::moved(double t) const {
  const Vector values = interpolation_.evaluate(t, *sites_);
  return resized({reduced_, {values.begin(), values.end()}}, shape_);
}

Array GridInterpolation::at(double t) const {
  Array result = moved(t);
  Eigen::Map<Vector> values(result.values.data(), std::ssize(result.values));
  const Eigen::ArrayXd sizes = values.array().abs();
  for (const int end : {0, 1}) {
    // Where a feature has left, what was missed of it must not stay behind.
    const double faint = 1e-4 * fits_[end].cwiseAbs().maxCoeff() + 1e-300;
    const double share = std::max(1 - std::abs(t - end), 0.0);
    values.array() +=
        ((sizes + faint) / (fits_[end].array().abs() + faint)).min(share) * residues_[end].array();
  }
  if (sign_ == 0) return result;
  // Least squares keep no mass at sharp features, and particles at a border lose some.
  values = sign_ * (sign_ * values).cwiseMax(0);
  const double scale = std::lerp(sums_[0], sums_[1], t) / values.sum();
  if (t > 0 && t < 1 && std::isfinite(scale)) values *= scale;
  return result;
}

}  // namespace ot
