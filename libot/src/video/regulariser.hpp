#pragma once

#include "ot/video/flow.hpp"
#include "ot/video/poisson.hpp"
#include "video/colour_field.hpp"

namespace ot::video {

/// A finished frame that another should agree with: the one before, or the anchor camera's.
struct Neighbour {
  const Flow& flow;
  const Colours& original;
  const Colours& result;
  float weight;     ///< λ.
  float share = 1;  ///< Of the way that it pulls. Less than 1 lets old errors fade.
};

/// The thesis's Eq. 3.12, and with several neighbours, Eq. 3.14.
class Regulariser {
 public:
  explicit Regulariser(double alpha) : alpha_(alpha) {}

  /// Keeps the gradients of `frame`, and pulls its colours towards the neighbours'. With a `look`,
  /// each neighbour is first changed as the look would change it, given the originals.
  void apply(const Colours& original, std::span<const Neighbour> neighbours,
             const ColourField* look, Colours& frame);

 private:
  double alpha_;
  ScreenedPoisson poisson_;
  Colours right_;
  Colours unexplained_;
  Plane change_;
};

}  // namespace ot::video
