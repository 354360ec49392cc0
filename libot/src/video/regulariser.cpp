#include "video/regulariser.hpp"

#include "video/flicker.hpp"
#include "video/rows.hpp"

namespace ot::video {

// It solves for the change, u = result − frame: −Δu + Σ w u = Σ w (target − frame).
void Regulariser::apply(const Colours& original, std::span<const Neighbour> neighbours,
                        const ColourField* look, Colours& frame) {
  if (neighbours.empty()) return;
  Plane& weights = poisson_.weights();
  weights.resizeLike(frame[0]);
  resize_like(right_, frame[0]);
  // Far from any good match, the frame stays as it is.
  const float anchoring = neighbours[0].weight * (look != nullptr ? 0.05F : 1e-7F);
  if (look != nullptr) look->add_to(frame, -1, original, frame);
  for (const Neighbour& neighbour : neighbours) {
    if (look != nullptr) look->add_to(neighbour.result, -1, neighbour.original, unexplained_);
    const Colours& target = look != nullptr ? unexplained_ : neighbour.result;
    const std::array planes{&neighbour.original[0],
                            &neighbour.original[1],
                            &neighbour.original[2],
                            &target[0],
                            &target[1],
                            &target[2]};
    warp_rows(neighbour.flow, planes, [&](const WarpedRow& row) {
      if (&neighbour == neighbours.data()) {
        weights.row(row.y) = anchoring;
        for (Plane& right : right_) right.row(row.y).setZero();
      }
      const Row weight = neighbour.weight * trust(original, row, 0, alpha_);
      weights.row(row.y) += weight;
      for (int c = 0; c < 3; ++c)
        right_[c].row(row.y) +=
            neighbour.share * weight * (row.values.row(3 + c) - frame[c].row(row.y));
    });
  }
  poisson_.prepare();
  for (int c = 0; c < 3; ++c) {
    // After a look has been fitted the change is small, and a tenth of it is not seen.
    poisson_.solve(right_[c], change_,
                   look != nullptr && neighbours.size() == 1 && neighbours[0].share < 1 ? 1 : 3);
    for_rows(change_, [&](int y) { frame[c].row(y) += change_.row(y); });
  }
  if (look != nullptr) look->add_to(frame, 1, original, frame);
}

}  // namespace ot::video
