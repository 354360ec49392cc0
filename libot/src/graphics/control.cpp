#include "ot/graphics/control.hpp"

#include <numbers>
#include <random>

#include "core/knot.hpp"
#include "core/parallel.hpp"
#include "ot/core/error.hpp"

namespace ot {
namespace {

using Pair = Eigen::Array2d;

constexpr int side = 24;
constexpr int speeds = 5;
constexpr double top_speed = 1.0 / side;  ///< Along an axis, in a step.
constexpr double thrust = top_speed / 4;
constexpr double discount = 0.9;

struct State {
  Pair place;
  Pair velocity;

  [[nodiscard]] State after(const Pair& push, double time) const {
    const Pair faster = (velocity + time * push).max(-top_speed).min(top_speed);
    return {place + time * (velocity + faster) / 2, faster};
  }
};

/// None, and then evenly around.
std::vector<Pair> pushes(int count) {
  std::vector<Pair> all{Pair::Zero()};
  for (int k = 0; k < count; ++k) {
    const double angle = 2 * std::numbers::pi * k / count;
    all.emplace_back(thrust * std::cos(angle), thrust * std::sin(angle));
  }
  return all;
}

double value_at(const std::vector<double>& values, const State& state) {
  const Pair cell = state.place * side - 0.5;
  const Pair gear = (state.velocity / top_speed + 1) / 2 * (speeds - 1);
  double sum = 0;
  for_corners<4>({Knot::clamped(cell.y(), side), Knot::clamped(cell.x(), side),
                  Knot::clamped(gear.y(), speeds), Knot::clamped(gear.x(), speeds)},
                 {side, side, speeds, speeds},
                 [&](std::size_t at, double weight) { sum += weight * values[at]; });
  // Past the walls it falls to 0 within a cell.
  return sum * (1 - side * (-state.place).max(state.place - 1).max(0)).max(0).prod();
}

State state_of(int index) {
  const Eigen::Array2i gear(index % speeds, index / speeds % speeds);
  const Eigen::Array2i cell(index / speeds / speeds % side, index / speeds / speeds / side);
  return {(cell.cast<double>() + 0.5) / side,
          (gear.cast<double>() * 2 / (speeds - 1) - 1) * top_speed};
}

}  // namespace

Course blend_courses(const Course& from, const Course& to, double t) {
  return {from.goal + t * (to.goal - from.goal), from.obstacle + t * (to.obstacle - from.obstacle)};
}

Array value_function(const Course& course) {
  constexpr int count = side * side * speeds * speeds;
  const std::vector<Pair> choices = pushes(8);
  std::vector<double> values(count, 0);
  std::vector<double> next(count);
  for (double change = 1; change > 1e-4; values.swap(next)) {
    parallel_for(count, 512, [&](int k) {
      const State state = state_of(k);
      double best = 0;
      for (const Pair& push : choices)
        best = std::max(best, discount * value_at(values, state.after(push, 1)));
      // Only the middle of the goal has the full value, so that the function has one peak.
      const bool home = ((state.place - course.goal).abs() <= 0.75 / side).all();
      next[k] = home ? 1 : course.blocked(state.place, 1.0 / side) ? 0 : best;
    });
    change = 0;
    for (int k = 0; k < count; ++k) change = std::max(change, next[k] - values[k]);
  }
  return {{side, side, speeds, speeds}, std::move(values)};
}

std::vector<Trajectory> run_pucks(const Array& values, const Course& course, int count,
                                  std::uint32_t seed) {
  if (values.shape != std::vector<std::size_t>{side, side, speeds, speeds})
    throw InputError("the values are not those of a course");
  std::mt19937 random(seed);
  const auto uniform = [&] { return static_cast<double>(random()) * 0x1p-32; };
  std::vector<State> starts(count);
  for (int k = 0; k < count; ++k) {
    starts[k].place = Pair{0.08 + 0.14 * uniform(), 0.08 + 0.84 * (k + uniform()) / count};
    starts[k].velocity = top_speed * (Pair{uniform(), uniform()} - 0.5);
  }
  const std::vector<Pair> choices = pushes(16);
  std::vector<Trajectory> all(count);
  parallel_for(count, 4, [&](int k) {
    State state = starts[k];
    Trajectory& run = all[k];
    run.places = {state.place};
    while (run.places.size() < 200 && !run.arrives && !course.blocked(state.place)) {
      // Looking a few steps ahead rides over small bumps in the values.
      const auto promise = [&](const Pair& push) {
        const State near = state.after(push, 1.5);
        const double first = value_at(values.values, near);
        return first * value_at(values.values, near.after(push, 1.5)) + 1e-3 * first;
      };
      state = state.after(std::ranges::max(choices, {}, promise), 0.5);
      run.places.push_back(state.place);
      run.arrives = course.in_goal(state.place);
    }
  });
  return all;
}

}  // namespace ot
