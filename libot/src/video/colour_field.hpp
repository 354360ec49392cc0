#pragma once

#include "ot/core/clip.hpp"

namespace ot::video {

/// A colour for each colour and place: a cubic in red, green and blue, plus for each channel an
/// offset and a gain that are bilinear on a coarse grid. Beyond black and white it is constant. It
/// is linear in its coefficients, and suits pictures of any size.
struct ColourField {
  static constexpr int powers = 20;

  /// The field that is 0, on a grid that suits the picture's shape.
  explicit ColourField(const Plane& picture);

  [[nodiscard]] int nodes() const { return columns * rows; }

  /// out = base + scale × field(at). `out` may be either of the others.
  void add_to(const Colours& base, float scale, const Colours& at, Colours& out) const;

  /// Takes the field as a velocity, and moves the colours back along it for a unit of time.
  void undo(const Colours& colours, Colours& out) const;

  int columns;
  int rows;
  /// A column for each channel: the cubic's terms, the nodes' offsets, and their gains.
  Eigen::MatrixX3f coefficients;
};

/// The cubic's variable for a channel's value.
inline float centred(float value) {
  return std::clamp(2 * value - 1, -1.0F, 1.0F);
}

/// The cubic's terms begin with 1, red, green and blue. Each later one is the product of these two.
inline constexpr std::array<std::array<int, 2>, ColourField::powers - 4> factors{{{1, 1},
                                                                                  {2, 2},
                                                                                  {3, 3},
                                                                                  {1, 2},
                                                                                  {1, 3},
                                                                                  {2, 3},
                                                                                  {4, 1},
                                                                                  {5, 2},
                                                                                  {6, 3},
                                                                                  {4, 2},
                                                                                  {4, 3},
                                                                                  {5, 1},
                                                                                  {5, 3},
                                                                                  {6, 1},
                                                                                  {6, 2},
                                                                                  {7, 3}}};

/// Where the middle of a pixel lies among nodes that span the picture from edge to edge.
inline float node_place(int index, Eigen::Index count, int nodes) {
  return (index + 0.5F) * (nodes - 1.0F) / count;
}

}  // namespace ot::video
