// Moving least squares on the table's lattice. Each node needs weighted moments of the moves around
// it, and those are convolutions of the moments that fall on each node.

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "ot/core/error.hpp"
#include "ot/core/matrix.hpp"
#include "ot/graphics/lut.hpp"

namespace ot {
namespace {

constexpr int size = ColourLut::size;

/// Σ weight × (colour, 1) × (colour, 1, displacement)ᵀ.
using Moments = Eigen::Matrix<double, 4, 7>;
using Lattice = std::vector<Moments>;

Eigen::Vector3d to_vector(const Rgb& colour) {
  return {colour[0], colour[1], colour[2]};
}

Lattice blurred(Lattice lattice, double radius) {
  std::array<double, size> kernel{};
  for (int d = 0; d < size; ++d)
    kernel[d] = std::exp(-0.5 * std::pow(d / (size - 1.0) / radius, 2));
  for (const int stride : {1, size, size * size}) {
    parallel_for(size * size, 16, [&](int line) {
      Moments* first = &lattice[line % stride + line / stride * stride * size];
      std::array<Moments, size> sums;
      sums.fill(Moments::Zero());
      for (int j = 0; j < size; ++j) {
        if (first[j * stride](3, 3) == 0) continue;
        for (int i = 0; i < size; ++i) {
          if (const double weight = kernel[std::abs(i - j)]; weight > 1e-9)
            sums[i] += weight * first[j * stride];
        }
      }
      for (int i = 0; i < size; ++i) first[i * stride] = sums[i];
    });
  }
  return lattice;
}

constexpr int tone_bins = 128;

int tone_bin(const Rgb& colour) {
  return std::clamp(static_cast<int>(to_vector(colour).mean() * tone_bins), 0, tone_bins - 1);
}

/// Matching a palette can stretch one narrow range of tones, such as a sky's, until its JPEG blocks
/// show. This is what to add to each tone's destination so that none is stretched much more than
/// the picture as a whole: the nearest curve of bounded slope, by pooling adjacent violators.
std::array<double, tone_bins> limit_contrast(std::span<const ColourMove> moves, double smoothness) {
  std::array<Eigen::Vector3d, tone_bins> sums;  // Of weight × (1, tone, its destination).
  sums.fill(Eigen::Vector3d::Zero());
  Eigen::Matrix3d products = Eigen::Matrix3d::Zero();
  for (const auto& [from, to, weight] : moves) {
    const Eigen::Vector3d terms(1, to_vector(from).mean(), to_vector(to).mean());
    sums[tone_bin(from)] += weight * terms;
    products += weight * terms * terms.transpose();
  }
  products /= products(0, 0);
  const Eigen::Matrix3d covariance = products - products.col(0) * products.row(0);
  const double overall = covariance(1, 2) / std::max(covariance(1, 1), 1e-12);
  const double limit = std::max(overall, 1.0) * (1 + 0.5 / smoothness);

  // The curve's slope is within the limit where this never rises.
  const auto excess = [&](const Eigen::Vector3d& sum) {
    return (sum[2] - limit * sum[1]) / sum[0];
  };
  std::vector<std::pair<int, Eigen::Vector3d>> pools;  // The first bin of each, and its sums.
  for (int bin = 0; bin < tone_bins; ++bin) {
    if (sums[bin][0] <= 0) continue;
    pools.emplace_back(bin, sums[bin]);
    while (pools.size() > 1 && excess(pools.back().second) > excess(pools.end()[-2].second)) {
      pools.end()[-2].second += pools.back().second;
      pools.pop_back();
    }
  }
  std::array<double, tone_bins> corrections{};
  for (int bin = tone_bins - 1; !pools.empty(); --bin) {
    if (sums[bin][0] > 0) corrections[bin] = excess(pools.back().second) - excess(sums[bin]);
    if (bin == pools.back().first) pools.pop_back();
  }
  return corrections;
}

}  // namespace

ColourLut fit_lut(std::span<const ColourMove> moves, double smoothness) {
  if (!(smoothness >= 0.05 && smoothness <= 100))
    throw InputError("the smoothness must be from 0.05 to 100");
  const std::array<double, tone_bins> corrections = limit_contrast(moves, smoothness);
  Lattice lattice(size * size * size, Moments::Zero());
  for (const auto& [from, to, weight] : moves) {
    int node = 0;
    for (int c = 2; c >= 0; --c)
      node =
          node * size + static_cast<int>(std::lround(std::clamp(from[c], 0.0F, 1.0F) * (size - 1)));
    Eigen::Matrix<double, 7, 1> terms;
    terms << to_vector(from), 1, to_vector(to) - to_vector(from);
    terms.tail<3>().array() += corrections[tone_bin(from)];
    lattice[node] += weight * terms.head<4>() * terms.transpose();
  }
  // The kernel's long tail reaches colours that the picture lacks, and gives them its general
  // trend.
  const double radius = 0.12 * smoothness;
  const Lattice near = blurred(lattice, radius);
  const Lattice far = blurred(lattice, 2.5 * radius);
  Moments whole = Moments::Zero();
  for (const Moments& moments : lattice) whole += moments;
  if (!(whole(3, 3) > 0)) throw InputError("a table needs at least one colour to fit");

  // A spread of colours less than this is noise, and JPEG leaves far more of it in hue than in
  // tone.
  const Eigen::Matrix3d grey = Eigen::Matrix3d::Constant(1.0 / 3);
  const double tone_noise = std::pow(0.018 * smoothness, 2);
  const Eigen::Matrix3d hue_noise =
      std::pow(0.06 * smoothness, 2) * (Eigen::Matrix3d::Identity() - grey);
  ColourLut lut;
  parallel_for(static_cast<int>(lut.nodes.size()), 256, [&](int node) {
    Moments moments = near[node] + 0.01 * far[node] + 1e-5 * whole;
    moments /= moments(3, 3);
    const Eigen::Vector3d mean = moments.block<3, 1>(0, 3);
    const Eigen::Matrix<double, 3, 7> centred = moments.topRows<3>() - mean * moments.row(3);
    const Eigen::Vector3d colour = to_vector(lut.nodes[node]);
    // Tones that are clearly more than noise are stretched in full.
    const double doubt = tone_noise / (tone_noise + centred.leftCols<3>().sum() / 3);
    const Eigen::Matrix3d spread = centred.leftCols<3>() + hue_noise + doubt * tone_noise * grey;
    const Eigen::Vector3d leverage = spread.llt().solve(colour - mean);
    // A trend is followed for five standard deviations from where it was seen, and then levels off.
    const double fade = 1 / std::sqrt(std::hypot(1, leverage.dot(colour - mean) / 25));
    const Eigen::Vector3d moved = colour + moments.block<1, 3>(3, 4).transpose() +
                                  fade * centred.rightCols<3>().transpose() * leverage;
    for (int c = 0; c < 3; ++c)
      lut.nodes[node][c] = static_cast<float>(std::clamp(moved[c], 0.0, 1.0));
  });
  return lut;
}

}  // namespace ot
