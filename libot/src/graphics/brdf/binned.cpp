#include <random>

#include "core/parallel.hpp"
#include "graphics/brdf/angles.hpp"
#include "graphics/brdf/binned.hpp"
#include "ot/core/error.hpp"
#include "ot/graphics/material_table.hpp"

namespace ot {
namespace {

using namespace brdf;

Knot ring_of(const DirectionBins& bins, const Direction& way) {
  return Knot::clamped(theta_of(way) / (pi / 2) * bins.rings - 0.5, bins.rings);
}

Knot spoke_of(const DirectionBins& bins, const Direction& way) {
  return Knot::wrapped(phi_of(way) / (2 * pi) * bins.spokes, bins.spokes);
}

/// Of the bins of a ring.
double solid_angle(const DirectionBins& bins, int ring) {
  const double step = pi / 2 / bins.rings;
  return (std::cos(ring * step) - std::cos((ring + 1) * step)) * 2 * pi / bins.spokes;
}

}  // namespace

Direction DirectionBins::centre(int bin) const {
  const int ring = bin / spokes;
  return direction_at((ring + 0.5) * pi / 2 / rings, bin % spokes * 2 * pi / spokes);
}

BinnedMaterial::BinnedMaterial(const Material& material, DirectionBins layout)
    : bins(layout), repeats(material.symmetry()) {
  if (bins.rings < 1 || bins.spokes < 2 || bins.spokes % 2 != 0 || bins.count() > 2000)
    throw InputError("bins need a ring, an even number of spokes, and at most 2000 in all");
  light.fill(Matrix::Zero(bins.count(), bins.count()));
  const int period = period_of(bins, repeats);
  parallel_for(bins.rings * period, 1, [&](int k) {
    const int in = k / period * bins.spokes + k % period;
    // Half vectors find the sharpest highlight, wherever in a bin it falls.
    const MaterialGrid::Slice slice =
        MaterialGrid::slice_at(bins.centre(in), period == 1 ? 256 : 96);
    const SliceValues values = sample_slice(material, slice).colwise() * slice.solid_angles;
    for (Index i = 0; i < values.rows(); ++i) {
      const Direction out = slice.out(i);
      const int ring =
          std::min(static_cast<int>(theta_of(out) / (pi / 2) * bins.rings), bins.rings - 1);
      for_corners<1>({spoke_of(bins, out)}, {bins.spokes}, [&](std::size_t spoke, double weight) {
        for (int c = 0; c < 3; ++c)
          light[c](in, ring * bins.spokes + static_cast<Index>(spoke)) += weight * values(i, c);
      });
    }
    for (Matrix& channel : light) set_alike(channel, bins, in, period, channel.row(in));
  });
}

Colour BinnedMaterial::reflect(const Direction& in, const Direction& out) const {
  // Inside the first ring, a direction lies between a bin and the one across the pole.
  const auto across_pole = [&](const Direction& way) {
    const double far = std::max(0.5 - theta_of(way) / (pi / 2) * bins.rings, 0.0);
    return std::array{std::pair(spoke_of(bins, way), 1 - far),
                      std::pair(spoke_of(bins, -way), far)};
  };
  const Knot from = ring_of(bins, in);
  Knot to = ring_of(bins, out);
  for (const int k : {0, 1})
    to.weight[k] /= solid_angle(bins, to.at[k]) * std::cos((to.at[k] + 0.5) * pi / 2 / bins.rings);
  Colour sum = Colour::Zero();
  for (const auto& [first, first_share] : across_pole(in)) {
    for (const auto& [second, second_share] : across_pole(out)) {
      const double share = first_share * second_share;
      if (share == 0) continue;
      for_corners<4>({from, first, to, second}, {bins.rings, bins.spokes, bins.rings, bins.spokes},
                     [&](std::size_t at, double weight) {
                       sum += share * weight *
                              Colour(light[0].data()[at], light[1].data()[at], light[2].data()[at]);
                     });
    }
  }
  return sum * out.z();
}

double psnr(const BinnedMaterial& material, const BinnedMaterial& truth) {
  const DirectionBins& bins = truth.bins;
  if (material.bins != bins) throw InputError("the two materials have different bins");
  const Vector densities = Vector::NullaryExpr(bins.count(), [&](Index bin) {
    return 1 / solid_angle(bins, static_cast<int>(bin) / bins.spokes);
  });
  double peak = 0;
  double error = 0;
  for (int c = 0; c < 3; ++c) {
    peak = std::max(peak, (truth.light[c] * densities.asDiagonal()).maxCoeff());
    error +=
        ((material.light[c] - truth.light[c]) * densities.asDiagonal()).array().square().mean() / 3;
  }
  return 10 * std::log10((peak * peak + 1e-30) / (error + 1e-30));
}

Measured remove_samples(const DirectionBins& bins, double share, std::uint32_t seed) {
  std::mt19937 random(seed);
  Measured measured(bins.count(), bins.count());
  for (bool& kept : measured.reshaped()) kept = static_cast<double>(random()) >= share * 0x1p32;
  return measured;
}

}  // namespace ot
