#include "core/parallel.hpp"
#include "ot/graphics/material_table.hpp"

namespace ot {
namespace {

class Reciprocal final : public Material {
 public:
  explicit Reciprocal(MaterialPointer material) : material_(std::move(material)) {}

  [[nodiscard]] Colour reflect(const Direction& in, const Direction& out) const override {
    const Colour both = material_->reflect(in, out) + material_->reflect(out, in);
    return both * scale(in) * scale(out) * out.z() / (in.z() + out.z());
  }

  [[nodiscard]] Symmetry symmetry() const override { return material_->symmetry(); }

  /// Sinkhorn's symmetric scaling, on the light that passes between each two slices.
  void balance(const GridPointer& grid, const std::vector<Colour>& albedos) {
    const int count = static_cast<int>(albedos.size());
    std::vector<std::vector<Colour>> passed(count, std::vector<Colour>(count, Colour::Zero()));
    parallel_for(count, 1, [&](int s) {
      const MaterialGrid::Slice& slice = grid->slices()[s];
      for (Index k = 0; k < slice.solid_angles.size(); ++k) {
        const Colour light = reflect(slice.in, slice.out(k)) * slice.solid_angles[k];
        for (const MaterialGrid::Share& share : grid->shares(slice.out(k)))
          passed[s][share.slice] += share.weight * light;
      }
    });
    std::vector<Colour> scales(count, Colour::Ones());
    for (int round = 0; round < 30; ++round) {
      const std::vector<Colour> old = scales;
      for (int s = 0; s < count; ++s) {
        Colour albedo = Colour::Zero();
        for (int other = 0; other < count; ++other)
          albedo += old[s] * passed[s][other] * old[other];
        scales[s] = (old[s] * ((albedos[s] + 1e-9) / (albedo + 1e-9)).sqrt()).max(0.25).min(4);
      }
    }
    grid_ = grid;
    scales_ = std::move(scales);
  }

 private:
  [[nodiscard]] Colour scale(const Direction& way) const {
    if (!grid_) return Colour::Ones();
    Colour sum = Colour::Zero();
    for (const MaterialGrid::Share& share : grid_->shares(way))
      sum += share.weight * scales_[share.slice];
    return sum;
  }

  MaterialPointer material_;
  GridPointer grid_;
  std::vector<Colour> scales_;
};

}  // namespace

MaterialPointer reciprocal(MaterialPointer material) {
  return std::make_shared<Reciprocal>(std::move(material));
}

MaterialPointer reciprocal(MaterialPointer material, const GridPointer& grid,
                           const std::vector<Colour>& albedos) {
  auto result = std::make_shared<Reciprocal>(std::move(material));
  result->balance(grid, albedos);
  return result;
}

}  // namespace ot
