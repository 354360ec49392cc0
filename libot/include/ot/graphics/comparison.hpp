#pragma once

// Every way of interpolating distributions on a grid, behind one interface, to compare them.

#include <memory>
#include <optional>

#include "ot/core/measure.hpp"
#include "ot/core/progress.hpp"
#include "ot/core/status.hpp"
#include "ot/entropic/device.hpp"
#include "ot/semidiscrete/power_diagram.hpp"

namespace ot {

enum class Technique {
  linear,
  exact,
  entropic,
  debiased,
  sliced,
  radon,
  semidiscrete,
  fluid,
  gaussian,  ///< This and the next two move the Gaussians that fit the inputs.
  fisher,
  exponential,  ///< The e-connection.
};

/// The fluid and Fisher methods take two distributions, and the others any number from two.
constexpr bool takes_many(Technique technique) {
  return technique != Technique::fluid && technique != Technique::fisher;
}

struct InterpolatorOptions {
  double blur = 1.5;  ///< Of the entropic methods, in cells.
  int points = 2000;  ///< That stand for a distribution, in the methods that move points.
  /// 1 is the usual. Less stops an iterative method sooner, down to 0, and more stops it later.
  double effort = 1;
  std::uint64_t seed = 0;
  Progress progress;
  Device device;  ///< For the entropic methods.
};

/// Some mass that goes from one place to another. Places are (row, column), and on a line (0, bin).
struct Shipment {
  Eigen::Vector2d from;
  Eigen::Vector2d to;
  double mass = 0;
};

/// How the first distribution goes to the second.
struct Coupling {
  /// The method's own estimate of the squared Wasserstein distance, in cells, if it has one.
  std::optional<double> cost;
  std::vector<Shipment> moves;  ///< Empty if the method has no plan.
  std::vector<Polytope> cells;  ///< In the first, of a semi-discrete plan.
};

/// One thread at a time may use it. After `options.progress` is cancelled, results mean nothing.
class Interpolator {
 public:
  virtual ~Interpolator() = default;

  /// The masses of the grid's cells, which sum to 1. Weights are scaled to sum to 1.
  virtual Vector at(const Vector& weights) = 0;
  virtual Coupling coupling() = 0;

  /// Stays `converged` until a solve has stopped short. Its result is then the linear blend.
  Status status = Status::converged;
};

/// The grids have one shape, of one or two dimensions. Throws InputError on bad ones.
std::unique_ptr<Interpolator> make_interpolator(Technique technique, const std::vector<Grid>& grids,
                                                const InterpolatorOptions& options = {});

}  // namespace ot
