#include "graphics/texture/spectrum.hpp"

#include <Eigen/SparseCore>
#include <numbers>
#include <random>

namespace ot::texture {
namespace {

using radon::Spectra;

/// The step from the last row round to the first, or zeros if it is like the steps between other
/// rows.
Eigen::ArrayXf seam_of(const Plane& plane) {
  const Index inner = plane.rows() - 1;
  Eigen::ArrayXf seam = plane.row(inner) - plane.row(0);
  if (inner == 0) return seam;
  const float largest =
      (plane.topRows(inner) - plane.bottomRows(inner)).square().rowwise().sum().maxCoeff();
  if (seam.square().sum() <= 1.1F * largest) seam.setZero();
  return seam;
}

/// How much of each old bin falls into each new one. Frequencies wrap around.
Eigen::SparseMatrix<float> overlaps(Index from, Index to) {
  std::vector<Eigen::Triplet<float>> entries;
  const double ratio = static_cast<double>(from) / static_cast<double>(to);
  for (Index i = 0; i < to; ++i) {
    const Index frequency = i - to / 2;
    const double low = (static_cast<double>(frequency) - 0.5) * ratio + 0.5;
    for (auto j = static_cast<Index>(std::floor(low)); static_cast<double>(j) < low + ratio; ++j) {
      const auto edge = static_cast<double>(j);
      entries.emplace_back(i, (j + from / 2 + from) % from,
                           std::min(edge + 1, low + ratio) - std::max(edge, low));
    }
  }
  Eigen::SparseMatrix<float> matrix(to, from);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

}  // namespace

Spectra periodic_spectrum(const Plane& plane) {
  const Index rows = plane.rows();
  const Index columns = plane.cols();
  Plane jumps = Plane::Zero(rows, columns);
  const Eigen::ArrayXf down = seam_of(plane);
  const Eigen::ArrayXf across = seam_of(plane.transpose());
  jumps.row(0) += down.transpose();
  jumps.row(rows - 1) -= down.transpose();
  jumps.col(0) += across;
  jumps.col(columns - 1) -= across;
  const auto curvature = [](Index count, Index size) -> Eigen::ArrayXf {
    const auto last = static_cast<double>(count - 1);
    return 4 * (Eigen::ArrayXd::LinSpaced(count, 0, last) * std::numbers::pi / size)
                   .sin()
                   .square()
                   .cast<float>();
  };
  Spectra spectrum = radon::fourier(plane - plane(0, 0));
  const Spectra smooth = radon::fourier(jumps);
  const Eigen::ArrayXf along_y = curvature(rows, rows);
  const Eigen::ArrayXf along_x = curvature(spectrum.cols(), columns);
  for (Index row = 0; row < rows; ++row)
    spectrum.row(row) +=
        smooth.row(row) * (along_x + along_y[row]).max(1e-20F).inverse().transpose();
  spectrum(0, 0) = 0;
  return spectrum;
}

Spectra tapered_spectrum(const Plane& plane) {
  const auto window = [](const Plane& lines) -> Eigen::VectorXf {
    const auto count = static_cast<float>(lines.rows());
    if (seam_of(lines).isZero(0)) return Eigen::VectorXf::Ones(lines.rows());
    return (Eigen::ArrayXf::LinSpaced(lines.rows(), 0.5F, count - 0.5F) *
            (std::numbers::pi_v<float> / count))
        .sin()
        .square();
  };
  const Plane weights = window(plane) * window(plane.transpose()).transpose();
  const Plane offsets = plane - plane(0, 0);
  const auto mean =
      static_cast<float>((weights * offsets).cast<double>().sum() / weights.cast<double>().sum());
  Spectra spectrum = radon::fourier(weights * (offsets - mean));
  spectrum(0, 0) = 0;
  return spectrum;
}

Plane centred(const Plane& half, Index columns) {
  const Index rows = half.rows();
  return Plane::NullaryExpr(rows, columns, [&](Index row, Index column) {
    const Index x = column - columns / 2;
    const Index y = row - rows / 2;
    return half(((x < 0 ? -y : y) + rows) % rows, std::abs(x));
  });
}

Plane rescaled(const Plane& amplitudes, Index rows, Index columns) {
  if (amplitudes.rows() == rows && amplitudes.cols() == columns) return amplitudes;
  const Eigen::MatrixXf power = overlaps(amplitudes.rows(), rows) * amplitudes.square().matrix();
  return Eigen::MatrixXf(power * overlaps(amplitudes.cols(), columns).transpose())
      .array()
      .max(0)
      .sqrt();
}

Spectra random_phases(Index rows, Index columns, std::uint32_t seed) {
  Plane noise(rows, columns);
  std::mt19937 random(seed);
  for (float& value : noise.reshaped<Eigen::RowMajor>())
    value = static_cast<float>(random() >> 8) * 0x1p-24F - 0.5F;
  const Spectra spectrum = radon::fourier(noise);
  return spectrum * spectrum.abs2().max(1e-30F).rsqrt();
}

}  // namespace ot::texture
