// Filip and Vávra's tables, over 288 incident and 288 outgoing directions.

#include "core/parallel.hpp"
#include "graphics/brdf/angles.hpp"
#include "ot/core/error.hpp"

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
  const auto way = [](int k) {
    const int ring = k / 48;
    return direction_at(ring * theta_step, k % 48 * phi_step);
  };
  parallel_for(pairs, 1024, [&](int at) {
    const Direction out = way(at % directions);
    const Colour colour = material.reflect(way(at / directions), out) / out.z();
    for (int c = 0; c < 3; ++c) table.values[c * pairs + at] = encode(colour[c]);
  });
  return table;
}

}  // namespace ot
