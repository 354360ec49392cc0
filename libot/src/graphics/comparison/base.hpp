#pragma once

#include "ot/graphics/comparison.hpp"

namespace ot::comparison {

/// Checked inputs. A line is a grid of one row.
struct Problem {
  Problem(const std::vector<Grid>& given, InterpolatorOptions chosen);

  [[nodiscard]] bool on_line() const { return rows == 1; }
  [[nodiscard]] Index count() const { return std::ssize(grids); }
  [[nodiscard]] Eigen::Vector2d place(Index cell) const { return {cell / columns, cell % columns}; }
  /// A tolerance for the effort, between those at efforts of 0 and 1.
  [[nodiscard]] double tolerance(double loosest, double usual) const {
    return loosest * std::pow(usual / loosest, options.effort);
  }
  /// Spreads each point over the cells within `radius`, by a tent. Empty masses are equal.
  [[nodiscard]] Vector splat(const Matrix& points, const Vector& masses_of_points,
                             double radius) const;

  std::vector<Grid> grids;
  std::vector<Vector> masses;
  Index rows;
  Index columns;
  InterpolatorOptions options;
};

/// The linear blend, which the other methods fall back on.
class Base : public Interpolator {
 public:
  explicit Base(Problem given) : problem(std::move(given)) {}

  Vector at(const Vector& weights) final;
  Coupling coupling() override { return {}; }

 protected:
  /// The weights sum to 1. It may return nothing, if it has called `holds` in vain.
  virtual Vector solve(const Vector& /*weights*/) { return {}; }

  /// Whether a solve has converged. If not, `status` tells.
  bool holds(Status outcome) {
    if (outcome != Status::converged) status = outcome;
    return outcome == Status::converged;
  }

  const Problem problem;
};

std::unique_ptr<Interpolator> grid_method(Technique technique, Problem problem);
std::unique_ptr<Interpolator> point_method(Technique technique, Problem problem);

/// Times the dimension, so that a translation costs what it does in the other methods.
double scaled_sliced_cost(const Problem& problem);

}  // namespace ot::comparison
