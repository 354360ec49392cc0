#include "video/patchmatch.hpp"

#include <random>

namespace ot::video {
namespace {

constexpr int side = 7;
constexpr int rounds = 4;
/// A match that is within about a level of 255 is left alone.
constexpr float close_enough = 3 * side * side * 2e-5F;

using Place = Eigen::Array2i;

class Search {
 public:
  Search(const Colours& from, const Colours& to, const Flow& flow)
      : from_(from),
        to_(to),
        last_(from[0].cols() - side, from[0].rows() - side),
        matches_((last_ + 1).prod()) {
    for (int k = 0; k < std::ssize(matches_); ++k) {
      const Place corner = corner_of(k);
      const Place centre = corner + side / 2;
      const Eigen::Array2f way(flow.across(centre.y(), centre.x()),
                               flow.down(centre.y(), centre.x()));
      matches_[k].corner = (corner + way.round().cast<int>()).max(0).min(last_);
      // The flow is smooth and finer than a pixel, so a patch must be twice as close to replace it.
      matches_[k].cost = distance(corner, matches_[k].corner) / 2;
    }
  }

  /// Each patch tries its neighbours' offsets, and random places ever closer to its best.
  void sweep(int direction) {
    const auto count = static_cast<int>(matches_.size());
    for (int k = direction > 0 ? 0 : count - 1; k >= 0 && k < count; k += direction) {
      if (matches_[k].cost < close_enough) continue;
      for (const int other : {k - direction, k - direction * (last_.x() + 1)}) {
        if (other >= 0 && other < count)
          offer(k, matches_[other].corner + corner_of(k) - corner_of(other));
      }
      for (int reach = last_.maxCoeff(); reach > 0; reach /= 3) {
        const auto step = [&] { return static_cast<int>(random_() % (2 * reach + 1)) - reach; };
        offer(k, matches_[k].corner + Place{step(), step()});
      }
    }
  }

  void write(Flow& flow) const {
    for (int y = 0; y < flow.down.rows(); ++y) {
      for (int x = 0; x < flow.down.cols(); ++x) {
        const Place corner = (Place(x, y) - side / 2).max(0).min(last_);
        const Match& match = matches_[corner.y() * (last_.x() + 1) + corner.x()];
        if (!match.is_new) continue;
        flow.across(y, x) = match.corner.x() - corner.x();
        flow.down(y, x) = match.corner.y() - corner.y();
      }
    }
  }

 private:
  struct Match {
    Place corner;
    float cost = 0;
    bool is_new = false;
  };

  [[nodiscard]] Place corner_of(int k) const { return {k % (last_.x() + 1), k / (last_.x() + 1)}; }

  [[nodiscard]] float distance(const Place& here, const Place& there,
                               float limit = HUGE_VALF) const {
    float sum = 0;
    for (int c = 0; c < 3 && sum < limit; ++c) {
      sum += (from_[c].block<side, side>(here.y(), here.x()) -
              to_[c].block<side, side>(there.y(), there.x()))
                 .square()
                 .sum();
    }
    return sum;
  }

  void offer(int k, Place corner) {
    corner = corner.max(0).min(last_);
    const float cost = distance(corner_of(k), corner, matches_[k].cost);
    if (cost < matches_[k].cost) matches_[k] = {corner, cost, true};
  }

  const Colours& from_;
  const Colours& to_;
  Place last_;  ///< The corner of the last patch.
  std::vector<Match> matches_;
  std::minstd_rand random_;
};

}  // namespace

void improve_by_patchmatch(const Colours& from, const Colours& to, Flow& flow) {
  Search search(from, to, flow);
  for (int round = 0; round < rounds; ++round) search.sweep(round % 2 == 0 ? 1 : -1);
  search.write(flow);
}

}  // namespace ot::video
