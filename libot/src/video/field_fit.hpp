#pragma once

#include "video/colour_field.hpp"

namespace ot::video {

/// Least squares for a colour field, over a few thousand pixels of each of any number of
/// thumbnails.
class FieldFit {
 public:
  explicit FieldFit(const Plane& picture);

  /// Asks for field(at) = wanted.
  void add(const Colours& at, const Colours& wanted, const Plane& weights);
  /// Scales the weight of all that was added.
  void fade(double share);

  /// Where the pixels leave it open, the field is as plain as it can be: the same everywhere, of
  /// low degree, and with each channel on its own. `stiffness` scales the price of being otherwise.
  [[nodiscard]] ColourField solve(double stiffness = 1) const;

 private:
  ColourField shape_;
  /// For each channel, the normal equations, with the right side as a last column.
  std::array<Eigen::MatrixXd, 3> equations_;
};

/// A fit that weighs down the pixels which a first one leaves far out.
ColourField fit_robustly(const Colours& at, const Colours& wanted, const Plane& weights,
                         double stiffness = 1);

}  // namespace ot::video
