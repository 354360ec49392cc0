// Filip and Vávra's tables, over 288 incident and 288 outgoing directions.

#include "core/parallel.hpp"
#include "graphics/brdf/angles.hpp"
#include "graphics/brdf/binned.hpp"
#include "ot/core/error.hpp"
#include "ot/graphics/material_table.hpp"

namespace ot {
namespace {

using namespace brdf;

constexpr int directions = 6 * 48;
constexpr int pairs = directions * directions;
constexpr double theta_step = pi / 12;
constexpr double phi_step = pi / 24;
constexpr double toe = 0.0375;

double decode(double stored) {
  const double v = std::max(stored / 140, 0.0);
  return 100 * (v > toe ? std::pow((v + 0.055) / 1.055, 2.4) : v / 12.92);
}

double encode(double reflectance) {
  const double v = reflectance / 100;
  return 140 * (12.92 * v > toe ? 1.055 * std::pow(v, 1 / 2.4) - 0.055 : 12.92 * v);
}

/// Past the last elevation it extrapolates.
Knot elevation(const Direction& v) {
  const double place = theta_of(v) / theta_step;
  Knot knot = Knot::clamped(place, 6);
  knot.weight = {knot.at[1] - place, place - knot.at[0]};
  return knot;
}

Direction way_of(int direction) {
  const int ring = direction / 48;
  return direction_at(ring * theta_step, direction % 48 * phi_step);
}

using Row = std::array<Colour, directions>;

/// The stored values for one incident direction. The mirror direction is always among the samples,
/// so a narrow highlight would be spread at its full height. It is lowered until it holds the right
/// light.
Row sample_row(const Material& material, const Direction& in) {
  Row samples;
  double high = 0;
  for (int out = 0; out < directions; ++out) {
    samples[out] = material.reflect(in, way_of(out)) / way_of(out).z();
    high = std::max(high, samples[out].maxCoeff());
  }
  const auto stored = [&](double cap) {
    Row row;
    std::ranges::transform(samples, row.begin(), [&](const Colour& sample) -> Colour {
      return (sample * std::min(cap / (sample.maxCoeff() + 1e-300), 1.0)).unaryExpr(&encode);
    });
    return row;
  };
  const MaterialGrid::Slice slice = MaterialGrid::slice_at(in, 64);
  const double albedo = (sample_slice(material, slice).colwise() * slice.solid_angles).sum();
  const auto light = [&](const Row& row) {
    double total = 0;
    for (Index k = 0; k < slice.solid_angles.size(); ++k) {
      const Direction out = slice.out(k);
      Colour sum = Colour::Zero();
      for_corners<2>({elevation(out), Knot::wrapped(phi_of(out) / phi_step, 48)}, {6, 48},
                     [&](std::size_t at, double weight) { sum += weight * row[at]; });
      total += sum.unaryExpr(&decode).sum() * out.z() * slice.solid_angles[k];
    }
    return total;
  };
  if (light(stored(high)) <= 1.1 * albedo) return stored(high);
  for (double low = albedo / 20 + 1e-12; high > 1.02 * low;) {
    const double middle = std::sqrt(low * high);
    (light(stored(middle)) > albedo ? high : low) = middle;
  }
  return stored(high);
}

class Utia final : public Material {
 public:
  explicit Utia(Array table) : values_(std::move(table.values)) {
    if (values_.size() != std::size_t{3} * pairs) throw InputError("a UTIA table is 3x6x48x6x48");
    for (double& value : values_) value = std::max(value, 0.0);
    symmetry_ = repeats_after(1)    ? Symmetry::isotropic
                : repeats_after(24) ? Symmetry::half_turn
                                    : Symmetry::none;
  }

  [[nodiscard]] Colour reflect(const Direction& in, const Direction& out) const override {
    Colour sum = Colour::Zero();
    for_corners<4>({elevation(in), Knot::wrapped(phi_of(in) / phi_step, 48), elevation(out),
                    Knot::wrapped(phi_of(out) / phi_step, 48)},
                   {6, 48, 6, 48}, [&](std::size_t at, double weight) {
                     sum +=
                         weight * Colour(values_[at], values_[pairs + at], values_[2 * pairs + at]);
                   });
    return sum.unaryExpr(&decode) * out.z();
  }

  [[nodiscard]] Symmetry symmetry() const override { return symmetry_; }

 private:
  [[nodiscard]] bool repeats_after(int steps) const {
    const auto turned = [&](int at) { return at - at % 48 + (at + steps) % 48; };
    for (int at = 0; at < 3 * pairs; ++at) {
      const double other = values_[turned(at / directions) * directions + turned(at % directions)];
      if (std::abs(other - values_[at]) > 1e-4 * (other + values_[at]) + 1e-9) return false;
    }
    return true;
  }

  std::vector<double> values_;
  Symmetry symmetry_;
};

}  // namespace

MaterialPointer utia_material(Array table) {
  return std::make_shared<Utia>(std::move(table));
}

Array utia_table(const Material& material) {
  Array table{{3, 6, 48, 6, 48}, std::vector<double>(std::size_t{3} * pairs)};
  const DirectionBins bins;
  const int period = period_of(bins, material.symmetry());
  parallel_for(6 * period, 1, [&](int k) {
    const int in = k / period * 48 + k % period;
    const Row row = sample_row(material, way_of(in));
    for (int steps = 0; steps < 48; steps += period) {
      for (int out = 0; out < directions; ++out) {
        for (int c = 0; c < 3; ++c)
          table.values[c * pairs + bins.turned(in, steps) * directions + bins.turned(out, steps)] =
              row[out][c];
      }
    }
  });
  return table;
}

}  // namespace ot
