#include "video/tally.hpp"

#include "video/rows.hpp"

namespace ot::video {

void Tally::add(const Moment& now, const Moment& before, const Flow* flow) {
  const int stride = 1 + now.result.height() / 64;
  const auto rows = Eigen::seq(0, now.result.height() - 1, stride);
  for (int c = 0; c < 3; ++c)
    squared_change_ +=
        (now.result.rgb[c] - now.processed.rgb[c])(rows, Eigen::indexing::all).square().mean() / 3;
  ++frames_;
  if (flow == nullptr) return;

  const std::array here{&now.guide(), &now.processed.rgb, &now.result.rgb};
  const auto planes = planes_of({&before.guide(), &before.processed.rgb, &before.result.rgb});
  Eigen::Array4Xd sums(4, rows.size());
  warp_rows(
      *flow, planes,
      [&](const WarpedRow& row) {
        const auto errors = [&](int clip) -> Row {
          const auto apart = [&](int c) {
            return ((*here[clip])[c].row(row.y) - row.values.row(3 * clip + c)).square();
          };
          return apart(0) + apart(1) + apart(2);
        };
        const Row seen = (errors(0) < 0.01F).cast<float>() * row.inside();
        for (int clip = 0; clip < 3; ++clip)
          sums(clip, row.y / stride) = (seen * errors(clip)).sum();
        sums(3, row.y / stride) = seen.sum();
      },
      stride);
  const Eigen::Array4d total = sums.rowwise().sum();
  if (total[3] == 0) return;
  warping_ += total.head<3>() / total[3];
  ++pairs_;
}

void Tally::fill(DeflickerReport& report) const {
  const Eigen::Array3d means = warping_ / std::max(pairs_, 1.0);
  report.warping_error = {means[0], means[1], means[2]};
  report.psnr = -10 * std::log10(std::max(squared_change_ / std::max(frames_, 1.0), 1e-10));
}

}  // namespace ot::video
