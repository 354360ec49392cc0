#pragma once

#include <span>

#include "ot/core/clip.hpp"

namespace ot {

/// For each pixel of one picture, the way to the same thing in another, in its own pixels. It
/// serves copies of the two pictures at any size.
struct Flow {
  Plane across;
  Plane down;
};

enum class Matching {
  flow,        ///< OpenCV's DIS optical flow.
  patchmatch,  ///< That, and then PatchMatch, which also finds things that have jumped. Slower.
};

/// Between pictures of one size, at least 16 pixels a side, such as two of `thumbnail`.
Flow find_flow(const Colours& from, const Colours& to, Matching matching = Matching::flow);

/// A row of each of several planes, fetched along a flow.
struct WarpedRow {
  int y;
  Plane
      values;  ///< A row for each plane, and a last that is 1 where the flow stays in the picture.

  [[nodiscard]] auto inside() const { return values.row(values.rows() - 1); }
};

/// Fetches from planes of the flow's second picture, all of one size, and hands over each row, on
/// many threads. With a `stride`, only every so many rows.
void warp_rows(const Flow& flow, std::span<const Plane* const> planes,
               const std::function<void(const WarpedRow&)>& take, int stride = 1);

}  // namespace ot
