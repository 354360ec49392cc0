#pragma once

#include "ot/video/flow.hpp"
#include "ot/video/poisson.hpp"
#include "video/colour_field.hpp"

namespace ot::video {

/// A frame at the size that the regulariser works at.
struct Settled {
  Colours original;
  Colours result;
};

/// A finished frame that another should agree with: the one before, or the anchor camera's.
struct Neighbour {
  const Flow& flow;
  const Settled& frame;
  float weight = 1;  ///< Times λ.
  float share = 1;   ///< Of the way that it pulls. Less than 1 lets old errors fade.
};

/// The thesis's Eq. 3.12, and with several neighbours, Eq. 3.14. The change that it makes is smooth
/// over 1 / √λ pixels, so for a small λ it is found on a reduced copy.
class Regulariser {
 public:
  Regulariser(double lambda, double alpha) : lambda_(lambda), alpha_(alpha) {}

  /// Keeps the gradients of `frame`, and pulls its colours towards the neighbours', if any. With a
  /// `look`, each neighbour is first changed as the look would change it, given the originals.
  /// Fills in `settled`, for when this frame is a neighbour.
  void apply(const Colours& original, std::span<const Neighbour> neighbours,
             const ColourField* look, Colours& frame, Settled& settled);

 private:
  void gather(const Settled& now, std::span<const Neighbour> neighbours, const ColourField* look,
              float lambda);

  double lambda_;
  double alpha_;
  ScreenedPoisson poisson_;
  Colours right_;
  Colours own_;  ///< This and the next are what the look leaves unexplained.
  Colours theirs_;
  Plane change_;
};

}  // namespace ot::video
