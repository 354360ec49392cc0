#include "ot/graphics/stipple.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "graphics/lloyd.hpp"
#include "ot/core/error.hpp"
#include "ot/semidiscrete/matching.hpp"

namespace ot {
namespace {

/// `value` is called with each pixel, clamped to [0, 1].
template <class Value>
Plane to_plane(const Image& picture, const Value& value) {
  Plane plane(picture.height, picture.width);
  parallel_for(picture.height, 16, [&](int y) {
    for (int x = 0; x < picture.width; ++x) {
      std::array<float, 4> pixel{};
      std::ranges::transform(picture.at(x, y), pixel.begin(), [](float channel) {
        return channel > 0 ? std::min(channel, 1.0F) : 0;
      });
      plane(y, x) = value(pixel);
    }
  });
  return plane;
}

float ink(const std::array<float, 4>& pixel, const Tone& tone) {
  const double light =
      std::clamp((luma(pixel) - 0.5) * tone.contrast + 0.5 + tone.brightness, 0.0, 1.0);
  const auto amount = static_cast<float>(tone.invert ? light : 1 - light);
  return pixel[3] * (tone.gamma == 1 ? amount : std::pow(amount, static_cast<float>(tone.gamma)));
}

/// The direction of the contours as (cos 2θ, sin 2θ), scaled by their strength: the traceless part
/// of the smoothed structure tensor.
std::array<Plane, 2> contours(const Plane& ink) {
  std::array<Plane, 2> field{ink, ink};
  const auto at = [&](Eigen::Index y, Eigen::Index x) {
    return ink(std::clamp<Eigen::Index>(y, 0, ink.rows() - 1),
               std::clamp<Eigen::Index>(x, 0, ink.cols() - 1));
  };
  for (Eigen::Index y = 0; y < ink.rows(); ++y) {
    for (Eigen::Index x = 0; x < ink.cols(); ++x) {
      const float dx = at(y, x + 1) - at(y, x - 1);
      const float dy = at(y + 1, x) - at(y - 1, x);
      field[0](y, x) = dy * dy - dx * dx;
      field[1](y, x) = -2 * dx * dy;
    }
  }
  // Flat areas have no contours, and are hatched along the rising diagonal.
  return {soften(field[0]), soften(field[1]) - 1e-4F};
}

std::vector<Eigen::Vector2d> equal_shares(const Plane& ink, const Eigen::Vector2d& size,
                                          const StippleOptions& options) {
  const Grid grid{{static_cast<std::size_t>(ink.rows()), static_cast<std::size_t>(ink.cols())},
                  {ink.data(), ink.data() + ink.size()}};
  const BlueNoise found =
      blue_noise(Domain::grid(grid, Vector::Zero(2), size.reverse()),
                 {options.count, options.iterations, 0.1, options.seed, options.progress});
  std::vector<Eigen::Vector2d> points(found.points.rows());
  for (Index i = 0; i < found.points.rows(); ++i) points[i] = found.points.row(i).reverse();
  return points;
}

void check(const Image& picture, const StippleOptions& options) {
  if (picture.width < 1 || picture.height < 1 || picture.pixels.size() != 4 * picture.size()) {
    throw InputError("the picture is empty, or its pixels do not match its size");
  }
  if (options.count < 1 || options.count > max_stipple_dots) {
    throw InputError(
        fmt::format("a stipple has 1 to {} dots, not {}", max_stipple_dots, options.count));
  }
  const Tone& tone = options.tone;
  if (!std::isfinite(tone.brightness + tone.contrast + tone.gamma) || tone.gamma <= 0) {
    throw InputError("the tone settings must be finite, and gamma positive");
  }
}

}  // namespace

Stipple stipple(const Image& picture, const StippleOptions& options) {
  check(picture, options);
  const Plane density =
      to_plane(picture, [&](const auto& pixel) { return ink(pixel, options.tone); });
  const float darkest = density.maxCoeff();
  if (darkest < 1e-5F) {
    throw InputError(fmt::format(
        "nothing to stipple: the picture is all {} or transparent{}",
        options.tone.invert ? "black" : "white",
        options.tone == Tone{.invert = options.tone.invert} ? "" : " with these tone settings"));
  }
  const double longer = std::max(picture.width, picture.height);
  const Eigen::Vector2d size(picture.width / longer, picture.height / longer);
  const double area_per_dot = density.cast<double>().mean() * size.prod() / options.count;
  const double spacing = std::sqrt(area_per_dot / darkest);
  // The scale that leaves `pixels` of them to a spacing, but no more than 4096 to a side.
  const auto scale = [&](double pixels) { return std::min(pixels / spacing, 4096.0) / longer; };

  const Plane fine = reduce(density, scale(4));
  const std::vector<Eigen::Vector2d> points =
      options.spacing == Spacing::blue_noise
          ? equal_shares(fine, size, options)
          : spread_points(fine, size, spacing, options.count, options.iterations, options.seed,
                          options.progress);
  if (options.progress.cancelled()) return {Status::cancelled};
  if (points.empty()) return {Status::iteration_limit};

  const Plane local_ink = reduce(density, scale(1.5));
  const auto [cosine, sine] = contours(reduce(density, scale(0.8)));
  std::array<Plane, 4> colour;  // Weighted by alpha, which comes last.
  for (int c = 0; c < 4; ++c) {
    const auto weighted = [c](const auto& pixel) { return c < 3 ? pixel[c] * pixel[3] : pixel[3]; };
    colour[c] = reduce(to_plane(picture, weighted), scale(1.5));
  }

  Stipple result{Status::converged, static_cast<float>(size.x()), static_cast<float>(size.y()),
                 static_cast<float>(area_per_dot)};
  result.dots.reserve(points.size());
  for (const Eigen::Vector2d& point : points) {
    const auto u = static_cast<float>(point.x() / size.x());
    const auto v = static_cast<float>(point.y() / size.y());
    Dot dot{(u - 0.5F) * result.width, (v - 0.5F) * result.height, sample(local_ink, u, v),
            std::atan2(sample(sine, u, v), sample(cosine, u, v)) / 2};
    const float alpha = std::max(sample(colour[3], u, v), 1e-9F);
    for (int c = 0; c < 3; ++c) dot.colour[c] = std::min(sample(colour[c], u, v) / alpha, 1.0F);
    result.dots.push_back(dot);
  }
  return result;
}

}  // namespace ot
