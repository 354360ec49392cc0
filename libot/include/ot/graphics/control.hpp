#pragma once

// A puck that steers to a goal around an obstacle, by a value function over its position and
// velocity.

#include <Eigen/Core>
#include <cstdint>
#include <vector>

#include "ot/core/array.hpp"

namespace ot {

/// Two squares in the unit square.
struct Course {
  static constexpr double goal_reach = 0.07;  ///< Half of its side.
  static constexpr double obstacle_reach = 0.09;

  Eigen::Array2d goal;
  Eigen::Array2d obstacle;

  [[nodiscard]] bool in_goal(const Eigen::Array2d& place) const {
    return ((place - goal).abs() <= goal_reach).all();
  }
  /// In the obstacle, grown by `margin`.
  [[nodiscard]] bool blocked(const Eigen::Array2d& place, double margin = 0) const {
    return ((place - obstacle).abs() <= obstacle_reach + margin).all();
  }
};

Course blend_courses(const Course& from, const Course& to, double t);

/// By y, x and the velocity along each: 1 at the goal, less by a share for each step that it takes
/// to get there, and 0 in and beside the obstacle.
Array value_function(const Course& course);

struct Trajectory {
  std::vector<Eigen::Array2d> places;
  bool arrives = false;
};

/// Pucks that start near x = 0, moving any way, and always steer up `values`. They know nothing of
/// the course, which only ends their runs. Throws InputError unless `values` has a value function's
/// shape.
std::vector<Trajectory> run_pucks(const Array& values, const Course& course, int count,
                                  std::uint32_t seed);

}  // namespace ot
