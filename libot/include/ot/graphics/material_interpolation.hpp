#pragma once

// Displacement interpolation of materials: slice by slice and channel by channel, of log(1 + BRDF ×
// cosine) on the sphere of half vectors, under the squared geodesic cost.

#include "ot/graphics/material_table.hpp"
#include "ot/lagrangian/interpolation.hpp"

namespace ot {

struct MaterialOptions {
  int bands = 1;
  int particles = 1200;  ///< The most for each slice and channel. Anisotropic slices get half.
  bool coarse = false;   ///< Fewer slices, cells and particles: some fifteen times faster.
  Progress progress;
};

/// One channel of one slice, as it is interpolated.
SampledFunction slice_function(const MaterialGrid::Slice& slice, const Eigen::ArrayXf& values);

/// Its functions take t from −1 to 2, and several threads may call them at once.
class MaterialInterpolation {
 public:
  /// Does all the transport. Throws InputError on bad options.
  MaterialInterpolation(MaterialPointer from, MaterialPointer to,
                        const MaterialOptions& options = {});

  /// The rest needs this to be `converged`.
  [[nodiscard]] Status status() const { return status_; }
  [[nodiscard]] const GridPointer& grid() const { return grid_; }

  /// The particles' sum. No value passes the blend of the two peaks, and each slice and channel is
  /// scaled to the linear blend of the two albedos.
  [[nodiscard]] MaterialTable table(double t) const;

  /// The table, plus the linear blend of what the tables at 0 and 1 miss: it is exact at both ends.
  /// `is_reciprocal` adds that step, and keeps the albedo the blend of the ends'.
  [[nodiscard]] MaterialPointer material(double t, bool is_reciprocal = false) const;

 private:
  struct Channel {
    Interpolation moves;
    int same_as = -1;  ///< An earlier channel, if they are equal.
    std::array<double, 2> albedos{};
    std::array<double, 2> peaks{};
  };

  std::array<MaterialPointer, 2> ends_;
  GridPointer grid_;
  std::vector<std::array<Channel, 3>> slices_;
  Status status_ = Status::converged;
};

}  // namespace ot
