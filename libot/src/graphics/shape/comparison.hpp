#pragma once

#include "ot/entropic/coordinates.hpp"
#include "ot/graphics/shape_family.hpp"

namespace ot::shape {

/// How a model is laid over a scan.
struct Overlay {
  Pose pose;
  /// More blur for the model, in its own cells. It is fitted, since a scan may be sharp or soft.
  double softness = 0.7;
};

/// A scan on cells of about the size of a model's, and blurred a little more than a model is.
struct SoftScan {
  /// `blur` is the model's, in cells of `step`.
  SoftScan(const Voxels& scan, double step, double blur);

  Voxels voxels;
  double sigma;  ///< In cells.
};

/// The loss between a scan and masses on a model's lattice, over the observed region, in which both
/// are scaled to sum to 1. It is smooth in the overlay.
class Comparison {
 public:
  /// `loss` is `kl` or `l2`. The scan must outlive it.
  Comparison(const SoftScan& scan, Region region, Lattice model, Loss loss = Loss::kl);

  struct Value {
    double loss;
    double observed;  ///< The share of the model that is in the region.
  };
  Closeness with_gradient(const Vector& model, const Overlay& overlay);

  /// Lowers the loss by at most `steps` of Gauss-Newton on the softness and, if it `moves`, the
  /// pose.
  Value align(const Vector& model, Overlay& overlay, bool moves, int steps);

 private:
  using Field = Eigen::ArrayXd;
  struct Seen {
    Field masses;  ///< Of sum 1.
    double total;  ///< What they were divided by.
  };

  /// Grows the lattice to hold the model. That changes no loss.
  void make_room(const Pose& pose);
  [[nodiscard]] Seen see(const Field& model, const Overlay& overlay) const;
  /// Sets `slope` to the gradient by the masses seen.
  double measure(const Field& seen, Field& slope) const;
  [[nodiscard]] Value value_of(double loss, const Seen& seen, const Pose& pose) const;

  const SoftScan& scan_;
  Region region_;
  Lattice model_;
  Loss loss_;
  Lattice lattice_;
  Field model_weights_;
  Field target_;
  Field log_target_;
  double typical_ = 0;  ///< The mass of a cell inside the scan.
};

}  // namespace ot::shape
