#include "fluid/level.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "core/parallel.hpp"

namespace ot::fluid {

Level::Level(Plane source, Plane target, const Eigen::Array2f& spacing,
             std::vector<Plane> start_densities, std::vector<Plane> start_potentials)
    : densities(std::move(start_densities)),
      potentials(std::move(start_potentials)),
      source_(std::move(source)),
      target_(std::move(target)),
      spacing_(spacing),
      poisson_(source_.rows(), source_.cols(), spacing, static_cast<int>(densities.size())),
      state_(densities.size(), Plane(parts * source_.rows(), source_.cols())),
      rates_(densities),
      spreads_(densities) {}

Level::Sums Level::sweep(int step, bool first) {
  using Row = Eigen::Array<float, 1, Eigen::Dynamic>;
  constexpr float relaxation = 1.8F;
  const Index rows = source_.rows();
  const Index columns = source_.cols();
  const auto steps = static_cast<float>(densities.size());
  const Plane& before = potentials[step];
  const Plane& after = potentials[step + 1];
  // Of the sum of the two potentials.
  const Eigen::Array2f scale = spacing_.inverse() / (2 * std::numbers::sqrt2_v<float>);
  Plane slopes = Plane::Zero(parts, columns);
  Row sum(columns);
  Row squares(columns);
  Row shrink(columns);
  Plane& spread = spreads_[step].setZero();
  Sums sums;
  for (Index y = 0; y < rows; ++y) {
    sum = before.row(y) + after.row(y);
    slopes.row(0) = steps * (after.row(y) - before.row(y));
    slopes.row(1) = slopes.row(2);
    const Index next = std::min(y + 1, rows - 1);
    slopes.row(2) = scale[0] * (before.row(next) + after.row(next) - sum);
    slopes.row(4).head(columns - 1) = scale[1] * (sum.tail(columns - 1) - sum.head(columns - 1));
    slopes.row(3).tail(columns - 1) = slopes.row(4).head(columns - 1);

    // The state is a point within the bound, plus the mass times the bound's normal there.
    auto state = state_[step].middleRows(parts * y, parts);
    auto mass = densities[step].row(y);
    if (first) {
      state.row(0) = slopes.row(0) + mass;
      for (int k = 1; k < parts; ++k) state.row(k) = slopes.row(k) * (1 + mass);
    } else {
      shrink = (1 + mass).inverse();
      for (int k = 0; k < parts; ++k) {
        if (k == 0) squares = slopes.row(0) - state.row(0) + mass;
        if (k > 0) squares = slopes.row(k) - state.row(k) * shrink;
        sums.residual += squares.square().sum();
        state.row(k) += relaxation * squares;
      }
    }
    squares = (state.row(1).square() + state.row(2).square() + state.row(3).square() +
               state.row(4).square()) /
              2;
    // Newton's method for mass = rate + squares / (1 + mass)², from the last mass.
    for (int round = 0; round < (first ? 12 : 2); ++round) {
      shrink = (1 + mass).inverse();
      sum = squares * shrink.square();
      mass = (mass + (state.row(0) + sum - mass) / (1 + 2 * sum * shrink)).max(0);
    }
    shrink = (1 + mass).inverse();
    sum = 2 * squares * shrink.square();
    sums.energy += (mass * sum).sum();
    sums.size += (mass.square() * (1 + sum)).sum();
    sums.mass += mass.sum();

    // The state's reflection in the bound, through the transposed differences.
    rates_[step].row(y) = steps * (state.row(0) - 2 * mass);
    shrink *= 1 - mass;
    sum = scale[0] * shrink * state.row(1);
    spread.row(y) += sum;
    spread.row(std::max<Index>(y - 1, 0)) -= sum;
    sum = scale[0] * shrink * state.row(2);
    spread.row(y) -= sum;
    spread.row(next) += sum;
    sum.head(columns - 1) = scale[1] * ((shrink * state.row(4)).head(columns - 1) +
                                        (shrink * state.row(3)).tail(columns - 1));
    spread.row(y).head(columns - 1) -= sum.head(columns - 1);
    spread.row(y).tail(columns - 1) += sum.head(columns - 1);
  }
  return sums;
}

double Level::iterate() {
  const int steps = static_cast<int>(densities.size());
  const int grain = static_cast<int>(1 + 4096 / source_.size());
  const bool first = !std::exchange(started_, true);
  if (!first) {
    parallel_for(steps + 1, grain, [&](int k) {
      if (k == 0) {
        potentials[k] = spreads_[k] - rates_[k] - steps * source_;
      } else if (k == steps) {
        potentials[k] = spreads_[k - 1] + rates_[k - 1] + steps * target_;
      } else {
        potentials[k] = spreads_[k - 1] + spreads_[k] + rates_[k - 1] - rates_[k];
      }
    });
    poisson_.solve(potentials);
  }
  std::vector<Sums> all(steps);
  parallel_for(steps, grain, [&](int k) { all[k] = sweep(k, first); });
  Sums total;
  for (const Sums& sums : all)
    total = {total.residual + sums.residual, total.size + sums.size, total.energy + sums.energy,
             total.mass + sums.mass};
  cost_ = total.energy / total.mass;
  return first ? HUGE_VAL : std::sqrt(total.residual / total.size);
}

}  // namespace ot::fluid
