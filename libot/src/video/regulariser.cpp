#include "video/regulariser.hpp"

#include "ot/video/resample.hpp"
#include "video/flicker.hpp"
#include "video/rows.hpp"

namespace ot::video {

// The unknown is the change, u = result − frame: −Δu + Σ w u = Σ w (target − frame).
void Regulariser::gather(const Settled& now, std::span<const Neighbour> neighbours,
                         const ColourField* look, float lambda) {
  // Far from any good match, the frame stays as it is.
  Plane& weights = poisson_.weights();
  weights.setConstant(now.result[0].rows(), now.result[0].cols(),
                      lambda * neighbours[0].weight * (look != nullptr ? 0.05F : 1e-7F));
  for (Plane& right : right_) right.setZero(weights.rows(), weights.cols());
  if (look != nullptr) look->add_to(now.result, -1, now.original, own_);
  const Colours& own = look != nullptr ? own_ : now.result;
  for (const Neighbour& neighbour : neighbours) {
    const auto& [original, result] = neighbour.frame;
    if (look != nullptr) look->add_to(result, -1, original, theirs_);
    warp_rows(neighbour.flow, planes_of({&original, look != nullptr ? &theirs_ : &result}),
              [&](const WarpedRow& row) {
                const Row weight = lambda * neighbour.weight * trust(now.original, row, 0, alpha_);
                weights.row(row.y) += weight;
                for (int c = 0; c < 3; ++c)
                  right_[c].row(row.y) +=
                      neighbour.share * weight * (row.values.row(3 + c) - own[c].row(row.y));
              });
  }
}

void Regulariser::apply(const Colours& original, std::span<const Neighbour> neighbours,
                        const ColourField* look, Colours& frame, Settled& settled) {
  if (lambda_ == 0) return;
  const auto width = static_cast<int>(frame[0].cols());
  const auto height = static_cast<int>(frame[0].rows());
  // Three cells or more to the change's length.
  const int factor = even_factor(width, height, 0.3 / std::sqrt(lambda_));
  settled = {resized(original, width / factor, height / factor),
             resized(frame, width / factor, height / factor)};
  if (neighbours.empty()) return;
  gather(settled, neighbours, look, static_cast<float>(lambda_ * factor * factor));
  poisson_.prepare();
  for (int c = 0; c < 3; ++c) {
    poisson_.estimate(right_[c], change_);
    // A pull that lets errors fade makes a small change, and a tenth of that is not seen.
    if (neighbours[0].share == 1) poisson_.solve(right_[c], change_, 2);
    settled.result[c] += change_;
    add_enlarged(change_, frame[c]);
  }
}

}  // namespace ot::video
