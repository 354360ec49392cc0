#include "ot/video/tones.hpp"

#include <Eigen/Eigenvalues>

#include "core/parallel.hpp"
#include "ot/gaussian/gaussian.hpp"
#include "video/quantiles.hpp"

namespace ot {
namespace {

using Eigen::Matrix2f;
using Eigen::Vector2f;
using Eigen::Vector3f;

constexpr float max_stretch = 4;
/// Codecs keep little of chrominance, and more would show their blocks.
constexpr float max_chroma_stretch = 2;
constexpr float curve_blur = 0.1F;
/// The usual sizes of lightness and chrominance, which make matrices and shifts comparable.
constexpr double lightness_scale = 25;
constexpr double chroma_scale = 10;

/// Linear sRGB to XYZ, over D65's.
const Eigen::Matrix3f to_xyz = [] {
  const Eigen::Matrix3f matrix{
      {0.4124F, 0.3576F, 0.1805F}, {0.2126F, 0.7152F, 0.0722F}, {0.0193F, 0.1192F, 0.9505F}};
  return Eigen::Matrix3f(matrix.array().colwise() / matrix.rowwise().sum().array());
}();
const Eigen::Matrix3f from_xyz = to_xyz.inverse();

/// With L / 100.
Vector3f to_lab(const Rgb& colour) {
  const Vector3f linear = Vector3f(colour.data()).unaryExpr([](float value) {
    return srgb_to_linear(std::clamp(value, 0.0F, 1.0F));
  });
  const Vector3f f = (to_xyz * linear).unaryExpr([](float t) {
    return t > 216.0F / 24389 ? std::cbrt(t) : t * 841 / 108 + 4.0F / 29;
  });
  return {1.16F * f.y() - 0.16F, 500 * (f.x() - f.y()), 200 * (f.y() - f.z())};
}

Rgb from_lab(float lightness, const Vector2f& chroma) {
  const float y = (lightness + 0.16F) / 1.16F;
  const Vector3f f(y + chroma.x() / 500, y, y - chroma.y() / 200);
  const Vector3f linear = from_xyz * f.unaryExpr([](float t) {
    return t > 6.0F / 29 ? t * t * t : (t - 4.0F / 29) * 108 / 841;
  });
  const auto encoded = [&](int c) { return linear_to_srgb(std::clamp(linear[c], 0.0F, 1.0F)); };
  return {encoded(0), encoded(1), encoded(2)};
}

/// The middles of the thirds, kept apart.
Vector3f centres_of(const video::Quantiles& lightness) {
  const float middle = lightness[32];
  return {std::min(lightness[10], middle - 0.05F), middle, std::max(lightness[53], middle + 0.05F)};
}

/// How much each band has of a lightness.
Vector3f shares_of(float lightness, const Vector3f& centres) {
  const float dark = std::clamp((centres[1] - lightness) / (centres[1] - centres[0]), 0.0F, 1.0F);
  const float light = std::clamp((lightness - centres[1]) / (centres[2] - centres[1]), 0.0F, 1.0F);
  return {dark, 1 - dark - light, light};
}

Matrix2f with_eigenvalues_in(const Matrix2f& matrix, float low, float high) {
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix2d> solver(matrix.cast<double>());
  const Eigen::Matrix2d result = solver.eigenvectors() *
                                 solver.eigenvalues().cwiseMax(low).cwiseMin(high).asDiagonal() *
                                 solver.eigenvectors().transpose();
  return (result + result.transpose()).cast<float>() / 2;
}

Gaussian gaussian_of(const Matrix2f& covariance, const Vector2f& mean = Vector2f::Zero()) {
  return {mean.cast<double>(), covariance.cast<double>()};
}

/// The slope and the middle height of the line closest to the curve.
std::pair<double, double> line_of(const ToneMap& map) {
  const Eigen::ArrayXf places = Eigen::ArrayXf::LinSpaced(map.curve.size(), -0.5, 0.5);
  return {std::max((places * map.curve).sum() / places.square().sum(), 1e-4F), map.curve.mean()};
}

}  // namespace

Tones::Tones(const Colours& colours, const Plane& weights) {
  const Eigen::Index stride = 1 + static_cast<int>(std::sqrt(weights.size() / 12'000.0));
  const auto rows = Eigen::seq(0, weights.rows() - 1, stride);
  const auto columns = Eigen::seq(0, weights.cols() - 1, stride);
  const Plane some = weights(rows, columns) + 1e-9F * weights.mean();
  Eigen::Matrix3Xf lab(3, some.size());
  for (Eigen::Index i = 0; i < some.size(); ++i) {
    const auto at = [&](int c) {
      return colours[c](i / some.cols() * stride, i % some.cols() * stride);
    };
    lab.col(i) = to_lab({at(0), at(1), at(2)});
  }
  lightness = video::quantiles_of(lab.row(0), some);
  const Vector3f centres = centres_of(lightness);
  std::array<Eigen::Matrix3d, 3> moments;
  moments.fill(Eigen::Matrix3d::Zero());
  for (Eigen::Index i = 0; i < some.size(); ++i) {
    const Eigen::Vector3d point(lab(1, i), lab(2, i), 1);
    // A band that has next to nothing takes after the whole picture.
    const Vector3f shares = some(i) * (shares_of(lab(0, i), centres).array() + 1e-3F);
    for (int k = 0; k < 3; ++k) moments[k] += shares[k] * point * point.transpose();
  }
  for (int k = 0; k < 3; ++k) {
    const Eigen::Matrix3d mean = moments[k] / moments[k](2, 2);
    const Eigen::Vector2d centre = mean.topRightCorner<2, 1>();
    bands[k] = {
        centre.cast<float>(),
        with_eigenvalues_in(
            (mean.topLeftCorner<2, 2>() - centre * centre.transpose()).cast<float>(), 0.01F, 1e5F)};
  }
}

double tones_cost(const Tones& a, const Tones& b) {
  double cost = 1e4 * (a.lightness - b.lightness).square().mean();
  for (int k = 0; k < 3; ++k)
    cost += gaussian_cost(gaussian_of(a.bands[k].covariance, a.bands[k].mean),
                          gaussian_of(b.bands[k].covariance, b.bands[k].mean));
  return cost;
}

ToneMap::ToneMap(const Tones& from, const Tones& to) {
  const Eigen::ArrayXf places = Eigen::ArrayXf::LinSpaced(129, 0, 1);
  const Eigen::ArrayXf moves = places.unaryExpr(
      [&](float place) { return video::displacement(from.lightness, to.lightness, place); });
  const float step = 1.0F / (curve.size() - 1);
  for (int k = 0; k < curve.size(); ++k) {
    const Eigen::ArrayXf near = (-0.5F * ((places - k * step) / curve_blur).square()).exp();
    // Black may be lifted, but a fade must still end dark.
    const float most = k == 0 ? 0.2F : std::min(curve[k - 1] + max_stretch * step, 1.0F);
    curve[k] =
        std::clamp(k * step + (near * moves).sum() / near.sum(), k == 0 ? 0 : curve[k - 1], most);
  }
  for (int k = 0; k < 3; ++k) {
    const Matrix monge =
        gaussian_map(gaussian_of(from.bands[k].covariance), gaussian_of(to.bands[k].covariance))
            .matrix;
    const Matrix2f matrix = with_eigenvalues_in(monge.cast<float>(), 1e-3F, max_chroma_stretch);
    bands[k] = {centres_of(from.lightness)[k], matrix,
                to.bands[k].mean - matrix * from.bands[k].mean};
  }
}

ColourLut ToneMap::lut() const {
  static const std::vector<Vector3f> lattice = [] {
    const ColourLut identity;
    std::vector<Vector3f> all(identity.nodes.size());
    std::ranges::transform(identity.nodes, all.begin(), to_lab);
    return all;
  }();
  ColourLut table;
  const Vector3f centres(bands[0].centre, bands[1].centre, bands[2].centre);
  parallel_for(static_cast<int>(lattice.size()), 2048, [&](int i) {
    const Vector3f& lab = lattice[i];
    const float place = std::clamp(lab[0], 0.0F, 0.999999F) * (curve.size() - 1);
    const int knot = static_cast<int>(place);
    const float lightness = std::lerp(curve[knot], curve[knot + 1], place - knot);
    const Vector3f shares = shares_of(lab[0], centres);
    Vector2f chroma = Vector2f::Zero();
    for (int k = 0; k < 3; ++k)
      chroma += shares[k] * (bands[k].matrix * lab.tail<2>() + bands[k].shift);
    // Black has no room for a tint.
    if (lightness < 0.08F)
      chroma = lab.tail<2>().cwiseMin(chroma.cwiseAbs()).cwiseMax(-chroma.cwiseAbs()) *
                   (1 - lightness / 0.08F) +
               chroma * lightness / 0.08F;
    table.nodes[i] = from_lab(lightness, chroma);
  });
  return table;
}

ToneMap geodesic(const ToneMap& a, const ToneMap& b, double t) {
  ToneMap map = a;
  const auto part = static_cast<float>(t);
  map.curve += part * (b.curve - a.curve);
  for (int k = 0; k < 3; ++k) {
    auto& [centre, matrix, shift] = map.bands[k];
    centre = std::lerp(centre, b.bands[k].centre, part);
    matrix = with_eigenvalues_in(
        gaussian_geodesic(gaussian_of(matrix), gaussian_of(b.bands[k].matrix), t)
            .covariance.cast<float>(),
        1e-3F, max_chroma_stretch);
    shift += part * (b.bands[k].shift - shift);
  }
  return map;
}

// The thesis's Eq. 3.1 without its Christoffel symbols: in normal coordinates about the middle
// point they vanish, and the Monge maps to its neighbours, less the identity, are those
// coordinates.
double squared_curvature(const ToneMap& before, const ToneMap& now, const ToneMap& after) {
  const auto [slope_0, height_0] = line_of(before);
  const auto [slope_1, height_1] = line_of(now);
  const auto [slope_2, height_2] = line_of(after);
  double sum =
      std::pow(lightness_scale * (std::sqrt(slope_0) - 2 * std::sqrt(slope_1) + std::sqrt(slope_2)),
               2) +
      std::pow(100 * (height_0 - 2 * height_1 + height_2), 2);
  for (int k = 0; k < 3; ++k) {
    const Gaussian here = gaussian_of(now.bands[k].matrix);
    const Matrix bend = gaussian_map(here, gaussian_of(before.bands[k].matrix)).matrix +
                        gaussian_map(here, gaussian_of(after.bands[k].matrix)).matrix -
                        2 * Matrix::Identity(2, 2);
    sum += chroma_scale * chroma_scale * (bend * here.covariance * bend).trace() +
           (before.bands[k].shift - 2 * now.bands[k].shift + after.bands[k].shift).squaredNorm();
  }
  return sum;
}

}  // namespace ot
