#pragma once

// Infers a material from sparse measurements, as the barycenter of a database that fits them best.
// All incident directions and channels share one set of weights.

#include <array>
#include <cstdint>

#include "ot/core/matrix.hpp"
#include "ot/core/progress.hpp"
#include "ot/core/status.hpp"
#include "ot/graphics/material.hpp"

namespace ot {

/// Bins of the hemisphere: by ring of equal elevation from the normal down, and then by azimuth.
struct DirectionBins {
  int rings = 6;
  int spokes = 48;  ///< Even.

  [[nodiscard]] int count() const { return rings * spokes; }
  [[nodiscard]] Direction centre(int bin) const;
  /// The bin that is `steps` spokes further round.
  [[nodiscard]] int turned(int bin, int steps) const {
    return bin - bin % spokes + (bin + steps) % spokes;
  }
  bool operator==(const DirectionBins&) const = default;
};

/// A material as an instrument measures it.
struct BinnedMaterial final : Material {
  BinnedMaterial() = default;
  explicit BinnedMaterial(const Material& material, DirectionBins layout = {});

  DirectionBins bins;
  Symmetry repeats = Symmetry::none;
  /// By channel: the share of the light from a row's direction that goes into a column's bin.
  std::array<Matrix, 3> light;

  [[nodiscard]] Colour reflect(const Direction& in, const Direction& out) const override;
  [[nodiscard]] Symmetry symmetry() const override { return repeats; }
};

/// In decibels, of BRDF × cosine over all bins and channels, with the truth's largest as the peak.
double psnr(const BinnedMaterial& material, const BinnedMaterial& truth);

/// Whether each pair of an incident and an outgoing bin was measured.
using Measured = Eigen::Array<bool, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// All but a random share. With one seed, a larger share removes the same samples and more.
Measured remove_samples(const DirectionBins& bins, double share, std::uint32_t seed);

struct InferenceOptions {
  double blur = 0.1;    ///< The kernel's σ, in radians.
  Vector weights;       ///< If set, they are used as they are.
  bool linear = false;  ///< The linear blend in place of the barycenter, for comparison.
  Progress progress;
};

struct [[nodiscard]] Inference {
  Status status = Status::converged;
  Vector weights;
  /// Each incident direction and channel is scaled to the light of its measured samples.
  BinnedMaterial material;
};

/// Minimises the KL divergence over the measured samples of each incident direction, scaled to sum
/// to 1 there. The other samples of `target` are never read. Directions that the database's
/// symmetry makes alike pool their samples. Throws InputError on bad input.
Inference infer_material(const std::vector<BinnedMaterial>& database, const BinnedMaterial& target,
                         const Measured& measured, const InferenceOptions& options = {});

}  // namespace ot
