#include "video/edge_aware.hpp"

#include "video/rows.hpp"

namespace ot::video {
namespace {

/// Down and up again, on a strip of columns.
template <class Values, class Guide>
void smooth_columns(Values&& values, const Guide& guide, float reach, float range) {
  const Eigen::Index last = values.rows() - 1;
  // (1 + d / 4)^-4 stands in for exp(−d).
  const Plane ties =
      (1 + 0.25F / reach + (guide.bottomRows(last) - guide.topRows(last)).abs() * (0.25F / range))
          .square()
          .square()
          .inverse();
  for (Eigen::Index y = 0; y < last; ++y)
    values.row(y + 1) += ties.row(y) * (values.row(y) - values.row(y + 1));
  for (Eigen::Index y = last; y-- > 0;)
    values.row(y) += ties.row(y) * (values.row(y + 1) - values.row(y));
}

}  // namespace

void smooth_within_edges(Plane& values, const Plane& guide, float reach, float range) {
  constexpr int strip = 32;
  const auto in_strips = [](Eigen::Index size, const auto& body) {
    parallel_for(static_cast<int>((size + strip - 1) / strip), 2,
                 [&](int k) { body(k * strip, std::min<Eigen::Index>(strip, size - k * strip)); });
  };
  in_strips(values.rows(), [&](Eigen::Index first, Eigen::Index count) {
    Plane turned = values.middleRows(first, count).transpose();
    smooth_columns(turned, Plane(guide.middleRows(first, count).transpose()), reach, range);
    values.middleRows(first, count) = turned.transpose();
  });
  in_strips(values.cols(), [&](Eigen::Index first, Eigen::Index count) {
    smooth_columns(values.middleCols(first, count), guide.middleCols(first, count), reach, range);
  });
}

}  // namespace ot::video
