#include "video/edge_aware.hpp"

#include "video/rows.hpp"

namespace ot::video {
namespace {

/// Down and up again, on a strip of columns. `gaps` are the guide's steps from each row to the
/// next.
template <class Values>
void smooth_columns(Values&& values, const Plane& gaps, float reach, float range) {
  const Eigen::Index last = values.rows() - 1;
  // (1 + d / 4)^-4 stands in for exp(−d).
  const Plane ties = (1 + 0.25F / reach + gaps * (0.25F / range)).square().square().inverse();
  for (Eigen::Index y = 0; y < last; ++y)
    values.row(y + 1) += ties.row(y) * (values.row(y) - values.row(y + 1));
  for (Eigen::Index y = last; y-- > 0;)
    values.row(y) += ties.row(y) * (values.row(y + 1) - values.row(y));
}

}  // namespace

void smooth_within_edges(Plane& values, const Colours& guide, float reach, float range) {
  constexpr int strip = 32;
  const auto in_strips = [](Eigen::Index size, const auto& body) {
    parallel_for(static_cast<int>((size + strip - 1) / strip), 2,
                 [&](int k) { body(k * strip, std::min<Eigen::Index>(strip, size - k * strip)); });
  };
  const auto gaps = [&](Eigen::Index y, Eigen::Index x, Eigen::Index rows, Eigen::Index columns,
                        int down) -> Plane {
    const auto gap = [&](int c) {
      return (guide[c].block(y + down, x + 1 - down, rows, columns) -
              guide[c].block(y, x, rows, columns))
          .abs();
    };
    return gap(0).max(gap(1)).max(gap(2));
  };
  in_strips(values.rows(), [&](Eigen::Index first, Eigen::Index count) {
    Plane turned = values.middleRows(first, count).transpose();
    smooth_columns(turned, gaps(first, 0, count, values.cols() - 1, 0).transpose(), reach, range);
    values.middleRows(first, count) = turned.transpose();
  });
  in_strips(values.cols(), [&](Eigen::Index first, Eigen::Index count) {
    smooth_columns(values.middleCols(first, count), gaps(0, first, values.rows() - 1, count, 1),
                   reach, range);
  });
}

}  // namespace ot::video
