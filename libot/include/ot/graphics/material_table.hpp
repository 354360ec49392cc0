#pragma once

// Materials tabulated over half vectors, in a slice for each of some incident directions. A
// highlight has the same place in every slice, so blending slices does not double it.

#include <array>
#include <functional>
#include <span>

#include "ot/graphics/material.hpp"
#include "ot/lagrangian/sites.hpp"

namespace ot {

/// The cells of a table. A slice is a square, in which the disc of radius 1 holds the half vectors:
/// at radius r, the angle to the normal is 90° r³. The azimuth counts from the incident one if the
/// material is isotropic.
class MaterialGrid {
 public:
  struct Size {
    Symmetry symmetry;
    int side;        ///< Even.
    int elevations;  ///< Number k of n is at 88° (1 − (1 − k / (n − 1))^1.3).
    int azimuths;    ///< Evenly spread over the turn after which the material repeats.

    bool operator==(const Size&) const = default;
  };
  /// Of the table that a material needs: full, or several times smaller.
  static Size size_for(Symmetry symmetry, bool coarse);

  /// The cells whose outgoing direction is above the surface.
  struct Slice {
    Direction in;
    std::vector<int> cells;
    Sites halves;
    Eigen::ArrayXf solid_angles;  ///< Of the outgoing directions.
    Eigen::ArrayXf to_stored;     ///< See `MaterialTable::texels`.

    [[nodiscard]] Direction out(Index k) const;
  };

  /// For any incident direction.
  static Slice slice_at(const Direction& in, int side);

  explicit MaterialGrid(const Size& size);

  [[nodiscard]] const Size& size() const { return size_; }
  /// By azimuth, and then by elevation.
  [[nodiscard]] const std::vector<Slice>& slices() const { return slices_; }
  /// By cell, and 0 outside the disc.
  [[nodiscard]] const std::vector<Direction>& half_vectors() const { return halves_; }

  struct Share {
    int slice;
    bool turned;  ///< By half a turn.
    float weight;
  };
  /// The slices that are blended for an incident direction.
  [[nodiscard]] std::array<Share, 4> shares(const Direction& in) const;

 private:
  Size size_;
  std::vector<Direction> halves_;
  std::vector<Slice> slices_;
};

using GridPointer = std::shared_ptr<const MaterialGrid>;

/// `Material::reflect` in each cell of a slice.
using SliceValues = Eigen::Array<float, Eigen::Dynamic, 3>;

SliceValues sample_slice(const Material& material, const MaterialGrid::Slice& slice);

class MaterialTable final : public Material {
 public:
  /// Calls `values` for each slice, from several threads.
  MaterialTable(GridPointer grid, const std::function<SliceValues(int slice)>& values);
  MaterialTable(const GridPointer& grid, const Material& material);

  [[nodiscard]] Colour reflect(const Direction& in, const Direction& out) const override;
  [[nodiscard]] Symmetry symmetry() const override { return grid_->size().symmetry; }

  [[nodiscard]] const MaterialGrid& grid() const { return *grid_; }
  /// The share of the light from a slice's direction that is reflected.
  [[nodiscard]] Colour albedo(int slice) const;

  /// For each cell of each slice: the BRDF × (cos in + 0.15) × (cos out + 0.15), which changes
  /// slowly from slice to slice, and a 1. Cells below the horizon have four zeros, so divide a
  /// blend by its fourth number. Below 0.04, the cosine that the BRDF is multiplied by stays 0.04.
  [[nodiscard]] std::span<const Eigen::Array4f> texels() const { return texels_; }

 private:
  GridPointer grid_;
  std::vector<Eigen::Array4f> texels_;
};

/// `material` with its two directions made interchangeable: the mean of both orders, each weighted
/// by its outgoing cosine.
MaterialPointer reciprocal(MaterialPointer material);
/// The same, times s(in) s(out) for the smooth s that gives it these albedos in the grid's slices.
MaterialPointer reciprocal(MaterialPointer material, const GridPointer& grid,
                           const std::vector<Colour>& albedos);

}  // namespace ot
