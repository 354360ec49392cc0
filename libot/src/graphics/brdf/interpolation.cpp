#include <algorithm>
#include <atomic>
#include <cmath>
#include <optional>

#include "core/parallel.hpp"
#include "ot/core/error.hpp"
#include "ot/graphics/material_interpolation.hpp"

namespace ot {
namespace {

/// Beyond [0, 1], an albedo stays between 0 and 1, or the larger end's.
Colour blend_albedos(const Colour& from, const Colour& to, double t) {
  return (from + t * (to - from)).max(0).min(from.max(to).max(1));
}

/// A table in between, and what the tables at the ends miss of the materials there.
class InBetween final : public Material {
 public:
  InBetween(const MaterialInterpolation& interpolation, std::array<MaterialPointer, 2> ends,
            double t)
      : ends_(std::move(ends)),
        tables_{interpolation.table(0), interpolation.table(1)},
        table_(interpolation.table(t)),
        shares_{std::max(1 - std::abs(t), 0.0), std::max(1 - std::abs(1 - t), 0.0)} {
    if (t != 0 && t != 1) keep_albedo(t);
  }

  [[nodiscard]] Colour reflect(const Direction& in, const Direction& out) const override {
    const Colour moved = table_.reflect(in, out);
    Colour sum = moved;
    for (const int end : {0, 1}) {
      if (shares_[end] == 0) continue;
      const Colour tabulated = tables_[end].reflect(in, out);
      // Where a highlight has left, what was missed of it must not stay behind.
      const Colour stays = ((moved + 1e-3) / (tabulated + 1e-3)).min(shares_[end]);
      sum += stays * (ends_[end]->reflect(in, out) - tabulated);
    }
    if (!dense_) return sum.max(0);
    Colour scale = Colour::Zero();
    for (const MaterialGrid::Share& share : dense_->shares(in))
      scale += share.weight * scales_[share.slice];
    return scale * sum.max(0);
  }

  [[nodiscard]] Symmetry symmetry() const override { return table_.symmetry(); }

 private:
  /// The table has the right albedo only in its slices, and near the horizon it changes fast.
  void keep_albedo(double t) {
    MaterialGrid::Size size = table_.grid().size();
    size.elevations = (size.elevations - 1) * (size.azimuths == 1 ? 4 : 2) + 1;
    MaterialGrid dense(size);
    scales_.resize(dense.slices().size());
    parallel_for(static_cast<int>(scales_.size()), 1, [&](int s) {
      const MaterialGrid::Slice& slice = dense.slices()[s];
      const auto albedo = [&](const Material& material) -> Colour {
        return (sample_slice(material, slice).colwise() * slice.solid_angles)
            .cast<double>()
            .colwise()
            .sum();
      };
      scales_[s] =
          (blend_albedos(albedo(*ends_[0]), albedo(*ends_[1]), t) + 1e-9) / (albedo(*this) + 1e-9);
    });
    dense_ = std::move(dense);
  }

  std::array<MaterialPointer, 2> ends_;
  std::array<MaterialTable, 2> tables_;
  MaterialTable table_;
  std::array<double, 2> shares_;
  std::optional<MaterialGrid> dense_;
  std::vector<Colour> scales_;
};

}  // namespace

SampledFunction slice_function(const MaterialGrid::Slice& slice, const Eigen::ArrayXf& values) {
  const Eigen::ArrayXf logs = values.log1p();
  // Particles go where the light is, however small its logarithm's mass, and more evenly over that
  // mass.
  const auto shares = [](const Eigen::ArrayXf& masses) -> Eigen::ArrayXf {
    return masses / std::max(masses.sum(), 1e-30F);
  };
  const Eigen::ArrayXf areas = slice.halves.volumes().cast<float>();
  const Eigen::ArrayXf importance = 0.5F * shares(values * slice.solid_angles) +
                                    shares(areas * values.sqrt()) + 0.5F * shares(areas * logs);
  return {slice.halves, logs.cast<double>(), importance.cast<double>()};
}

MaterialInterpolation::MaterialInterpolation(MaterialPointer from, MaterialPointer to,
                                             const MaterialOptions& options)
    : ends_{std::move(from), std::move(to)} {
  if (!ends_[0] || !ends_[1]) throw InputError("an interpolation needs two materials");
  const Symmetry symmetry = std::max(ends_[0]->symmetry(), ends_[1]->symmetry());
  grid_ = std::make_shared<MaterialGrid>(MaterialGrid::size_for(symmetry, options.coarse));
  InterpolationOptions each{.bands = options.bands, .progress = {options.progress.stop}};
  each.particles.max_particles = options.particles / (symmetry == Symmetry::isotropic ? 1 : 2);
  if (options.coarse) each.particles.max_particles = std::min(each.particles.max_particles, 250);

  slices_.resize(grid_->slices().size());
  const std::vector<Progress> shares = options.progress.split(slices_.size());
  std::atomic<Status> status = Status::converged;
  parallel_for(static_cast<int>(slices_.size()), 1, [&](int s) {
    if (options.progress.cancelled()) status = Status::cancelled;
    if (status != Status::converged) return;
    const MaterialGrid::Slice& slice = grid_->slices()[s];
    const std::array values{sample_slice(*ends_[0], slice), sample_slice(*ends_[1], slice)};
    for (int c = 0; c < 3; ++c) {
      Channel& channel = slices_[s][c];
      for (int old = c - 1; old >= 0; --old) {
        const auto same = [&](const SliceValues& end) {
          return end.col(c).isApprox(end.col(old), 1e-6F);
        };
        if (std::ranges::all_of(values, same)) channel.same_as = old;
      }
      if (channel.same_as >= 0) continue;
      for (const int end : {0, 1}) {
        channel.albedos[end] = (values[end].col(c) * slice.solid_angles).sum();
        channel.peaks[end] = std::log1p(values[end].col(c).maxCoeff());
      }
      channel.moves = interpolate(slice_function(slice, values[0].col(c)),
                                  slice_function(slice, values[1].col(c)), each);
      if (channel.moves.status != Status::converged) status = channel.moves.status;
    }
    shares[s].report(1, "Transporting");
  });
  status_ = status;
}

MaterialTable MaterialInterpolation::table(double t) const {
  if (status_ != Status::converged) throw InputError("the interpolation is not complete");
  return {grid_, [&](int s) {
            const MaterialGrid::Slice& slice = grid_->slices()[s];
            SliceValues values(slice.cells.size(), 3);
            for (int c = 0; c < 3; ++c) {
              const Channel& channel = slices_[s][c];
              auto own = values.col(c);
              if (channel.same_as >= 0) {
                own = values.col(channel.same_as);
                continue;
              }
              // Mass that gathers would otherwise give a spike, once the logarithm is undone.
              const auto peak = static_cast<float>(
                  std::lerp(channel.peaks[0], channel.peaks[1], std::clamp(t, 0.0, 1.0)));
              own = channel.moves.evaluate(t, slice.halves).cast<float>().array().max(0).min(peak);
              own = own.expm1();
              const double albedo = (own * slice.solid_angles).sum();
              if (albedo > 0)
                own *=
                    static_cast<float>(blend_albedos(Colour::Constant(channel.albedos[0]),
                                                     Colour::Constant(channel.albedos[1]), t)[0] /
                                       albedo);
            }
            return values;
          }};
}

MaterialPointer MaterialInterpolation::material(double t, bool is_reciprocal) const {
  MaterialPointer plain = std::make_shared<InBetween>(*this, ends_, t);
  if (!is_reciprocal) return plain;
  const MaterialTable from(grid_, *reciprocal(ends_[0]));
  const MaterialTable to(grid_, *reciprocal(ends_[1]));
  std::vector<Colour> albedos(slices_.size());
  for (int s = 0; s < std::ssize(albedos); ++s) {
    albedos[s] = blend_albedos(from.albedo(s), to.albedo(s), t);
  }
  return reciprocal(std::move(plain), grid_, albedos);
}

}  // namespace ot
