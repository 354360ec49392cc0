#include <fmt/format.h>

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <optional>

#include "core/parallel.hpp"
#include "graphics/texture/colours.hpp"
#include "graphics/texture/spectrum.hpp"
#include "ot/core/error.hpp"
#include "ot/graphics/texture.hpp"

namespace ot {
namespace {

using namespace texture;
using radon::Complex;
using radon::Spectra;

/// Spectra are mixed on at most this many frequencies a side.
constexpr int finest_grid = 512;

struct Exemplar {
  Eigen::Vector3f axis;  ///< The colour direction of the most variance.
  /// Of unit power together. At each frequency, the part along `axis` has phase 0.
  std::array<Spectra, 3> spectra;
  Plane amplitudes;  ///< Centred.
  Plane tapered;     ///< The same, to be mixed.

  /// At the nearest frequency to one of a plane of another size.
  [[nodiscard]] Index nearest(Index frequency, Index size, bool is_row) const {
    const Index own = is_row ? amplitudes.rows() : amplitudes.cols();
    const Index near =
        std::lround(static_cast<double>(frequency * own) / static_cast<double>(size));
    return is_row ? (near + own) % own : std::min(near, own / 2);
  }
};

void check_sides(int width, int height, std::string_view name) {
  if (std::min(width, height) >= 1 && std::max(width, height) <= TextureMixer::max_side) return;
  throw InputError(fmt::format("{} must have 1 to {} pixels a side, not {}x{}", name,
                               TextureMixer::max_side, width, height));
}

Channels channels_of(const Image& image) {
  const auto channel = [&](int c) {
    return Eigen::Map<const Plane, 0, Eigen::InnerStride<4>>(&image.pixels[c], image.height,
                                                             image.width);
  };
  const Plane alpha = channel(3);
  Channels channels;
  for (int c = 0; c < 3; ++c) {
    channels[c] = channel(c).max(0).min(1);
    if (alpha.minCoeff() == 1) continue;
    const auto mean = static_cast<float>((channels[c] * alpha).cast<double>().sum() /
                                         std::max(alpha.cast<double>().sum(), 1e-9));
    channels[c] = mean + alpha * (channels[c] - mean);
  }
  return channels;
}

Exemplar analyse(const Channels& channels, const Moments& moments, const Eigen::Vector3f& side) {
  Exemplar result;
  result.axis = Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>(moments.covariance)
                    .eigenvectors()
                    .col(2)
                    .cast<float>();
  if (result.axis.dot(side) < 0) result.axis *= -1;
  auto& [red, green, blue] = result.spectra;
  for (int c = 0; c < 3; ++c) result.spectra[c] = periodic_spectrum(channels[c]);
  result.amplitudes = centred((red.abs2() + green.abs2() + blue.abs2()).sqrt(), channels[0].cols());
  const auto scale =
      static_cast<float>(1 / std::max(result.amplitudes.cast<double>().matrix().norm(), 1e-6));
  const Spectra along = result.axis[0] * red + result.axis[1] * green + result.axis[2] * blue;
  const Spectra turn =
      (along.abs2() > 1e-20F).select(along.conjugate() * along.abs2().rsqrt(), Complex(1));
  for (Spectra& spectrum : result.spectra) spectrum *= scale * turn;
  result.amplitudes *= scale;
  Plane power = Plane::Zero(red.rows(), red.cols());
  for (const Plane& channel : channels) power += tapered_spectrum(channel).abs2();
  result.tapered = centred(power.sqrt(), channels[0].cols());
  result.tapered /=
      static_cast<float>(std::max(result.tapered.cast<double>().matrix().norm(), 1e-6));
  return result;
}

/// The level of rounding noise and the like. Under a few sharp peaks, it would outweigh them.
float noise_floor(const Plane& amplitudes) {
  std::vector<float> values(amplitudes.data(), amplitudes.data() + amplitudes.size());
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return std::min(8 * *middle, 0.002F * amplitudes.maxCoeff());
}

Plane of_unit_power(const Plane& amplitudes) {
  return amplitudes / std::max(amplitudes.matrix().norm(), 1e-20F);
}

/// Clipping would change the spectrum, so while much is clipped, the phases turn towards those of
/// the clipped picture.
Channels realize(std::array<Spectra, 3>& spectra, Index width, const Moments& wanted) {
  const Index pixels = width * spectra[0].rows();
  Channels channels;
  for (Index left = std::clamp<Index>(10'000'000 / pixels, 2, 40);; --left) {
    for (int c = 0; c < 3; ++c)
      channels[c] = radon::inverse_fourier(spectra[c], width) * static_cast<float>(pixels);
    if (impose(channels, wanted) < 0.025 * 0.025 || left == 0) return channels;
    Spectra turn = spectra[0].conjugate() * radon::fourier(channels[0]);
    for (const int c : {1, 2}) turn += spectra[c].conjugate() * radon::fourier(channels[c]);
    // Twice the angle gets there in far fewer rounds.
    turn = (turn.abs2() > 1e-30F).select(turn.square() / turn.abs2(), Complex(1));
    for (Spectra& spectrum : spectra) spectrum *= turn;
  }
}

}  // namespace

struct TextureMixer::Data {
  std::vector<Exemplar> exemplars;
  std::vector<Moments> moments;
  std::vector<Plane> floors;  ///< On the common grid, as are `gridded`. They blend linearly.
  std::vector<Plane> gridded;
  Vector masses;  ///< Of the amplitudes above the floors. A flat exemplar has none.
  std::optional<RadonBarycenters> barycenters;
};

Plane spot_noise(const std::function<double(double, double)>& amplitude, int width, int height,
                 std::uint32_t seed) {
  check_sides(width, height, "a texture");
  Spectra spectrum = random_phases(height, width, seed);
  spectrum *= Plane::NullaryExpr(spectrum.rows(), spectrum.cols(), [&](Index row, Index column) {
    return static_cast<float>(amplitude(static_cast<double>(column) / width,
                                        static_cast<double>(frequency_of(row, height)) / height));
  });
  spectrum(0, 0) = 0;
  const Plane plane = radon::inverse_fourier(std::move(spectrum), width);
  return of_unit_power(plane) * std::sqrt(static_cast<float>(plane.size()));
}

TextureMixer::TextureMixer(const std::vector<Image>& exemplars) {
  if (exemplars.empty()) throw InputError("a mix needs at least one exemplar");
  auto data = std::make_shared<Data>();
  int side = 1;
  for (const Image& image : exemplars) {
    check_sides(image.width, image.height, "an exemplar");
    side = std::min(std::max({side, image.width, image.height}), finest_grid);
    const Channels channels = channels_of(image);
    const Eigen::Vector3f like =
        data->exemplars.empty() ? Eigen::Vector3f::Ones() : data->exemplars[0].axis;
    data->exemplars.push_back(
        analyse(channels, data->moments.emplace_back(moments_of(channels)), like));
  }
  std::vector<Grid> grids;
  data->masses.resize(std::ssize(exemplars));
  for (const Exemplar& exemplar : data->exemplars) {
    const Plane& whole = data->gridded.emplace_back(rescaled(exemplar.tapered, side, side));
    Plane above = whole - data->floors.emplace_back(whole.min(noise_floor(whole)));
    data->masses[std::ssize(grids)] = above.sum();
    if (above.isZero(0)) above.setOnes();
    grids.push_back(
        {std::vector<std::size_t>(2, side), {above.data(), above.data() + above.size()}});
  }
  data->barycenters.emplace(grids);
  data_ = std::move(data);
}

TextureMix TextureMixer::blend(const Vector& weights) const {
  TextureMix result{.weights = normalized_masses(weights, data_->masses.size(), "weights")};
  Plane sum = 0 * data_->gridded[0];
  for (Index s = 0; s < result.weights.size(); ++s)
    sum += static_cast<float>(result.weights[s]) * data_->gridded[s];
  result.amplitudes = of_unit_power(sum);
  return result;
}

TextureMix TextureMixer::mix(const Vector& weights, const RadonBarycenterOptions& options) const {
  TextureMix result = blend(weights);
  const Vector moving = (data_->masses.array() > 0).select(result.weights, 0);
  if (moving.sum() == 0) return result;
  const RadonBarycenter moved = data_->barycenters->solve(moving, options);
  if (moved.status != Status::converged) return {moved.status};
  Plane sum = static_cast<float>(moving.dot(data_->masses)) * moved.masses;
  for (Index s = 0; s < moving.size(); ++s) sum += static_cast<float>(moving[s]) * data_->floors[s];
  result.amplitudes = of_unit_power(sum);
  return result;
}

Image TextureMixer::synthesize(const TextureMix& mix, int width, int height,
                               std::uint32_t seed) const {
  check_sides(width, height, "a texture");
  const Vector& weights = mix.weights;
  if (mix.status != Status::converged || weights.size() != data_->masses.size())
    throw InputError("the mix is not a complete one of these exemplars");
  const std::vector<Exemplar>& exemplars = data_->exemplars;
  Plane amplitudes = rescaled(mix.amplitudes, height, width);
  // Beside an exemplar, its own spectrum takes over, since the window and the common grid blur it.
  Index heaviest = 0;
  if (const auto near = static_cast<float>((weights.maxCoeff(&heaviest) - 0.98) / 0.02); near > 0)
    amplitudes += near * (rescaled(exemplars[heaviest].amplitudes, height, width) - amplitudes);

  // A frequency has the colour that the exemplars give it, or where it is new, their main colour.
  Eigen::Vector3f main = Eigen::Vector3f::Zero();
  std::vector<std::vector<Index>> columns(exemplars.size());
  for (Index s = 0; s < weights.size(); ++s) {
    main +=
        static_cast<float>(weights[s] * std::sqrt(std::abs(data_->moments[s].covariance.trace()))) *
        exemplars[s].axis;
    for (Index x = 0; x <= width / 2; ++x)
      columns[s].push_back(exemplars[s].nearest(x, width, false));
  }
  main = main.normalized() * static_cast<float>(1.0001 - weights.squaredNorm());
  const Spectra phases = random_phases(height, width, seed);
  std::array spectra{phases, phases, phases};
  parallel_for(height, 16, [&](int row) {
    const Index y = frequency_of(row, height);
    const Eigen::ArrayXf sizes = Eigen::ArrayXf::NullaryExpr(phases.cols(), [&](Index x) {
      return (amplitudes((height / 2 + y) % height, (width / 2 + x) % width) +
              amplitudes((height / 2 - y) % height, width / 2 - x)) /
             2;
    });
    Eigen::ArrayX3cf colours = (sizes.matrix() * main.transpose()).cast<Complex>();
    for (Index s = 0; s < weights.size(); ++s) {
      const auto scale = static_cast<float>(
          weights[s] *
          std::sqrt(static_cast<double>(exemplars[s].amplitudes.size()) / width / height));
      for (int c = 0; c < 3 && scale > 0; ++c)
        colours.col(c) +=
            scale *
            exemplars[s].spectra[c](exemplars[s].nearest(y, height, true), columns[s]).transpose();
    }
    const Eigen::ArrayXf factors = sizes * colours.abs2().rowwise().sum().max(1e-30F).rsqrt();
    for (int c = 0; c < 3; ++c) spectra[c].row(row) *= (colours.col(c) * factors).transpose();
  });

  const Channels channels =
      realize(spectra, width, mix_moments(data_->moments, weights, main.cast<double>()));
  Image image(width, height);
  for (int c = 0; c < 3; ++c)
    Eigen::Map<Plane, 0, Eigen::InnerStride<4>>(&image.pixels[c], height, width) = channels[c];
  return image;
}

}  // namespace ot
