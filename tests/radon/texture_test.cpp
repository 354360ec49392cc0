#include <filesystem>
#include <numbers>

#include "ot/graphics/texture.hpp"
#include "ot/io/image.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/pictures.hpp"

using namespace ot;
using namespace ot::test;
using std::numbers::pi;

namespace {

Image grating(double cycles, double degrees, int side = 256) {
  const double angle = degrees * pi / 180;
  return grey_picture(
      side, side,
      [=](double u, double v) {
        return 0.5 + 0.3 * std::sin(2 * pi * cycles * (u * std::cos(angle) + v * std::sin(angle)));
      },
      8);
}

/// Of one channel, by a transform of its own: by frequency along y, and then along x.
Eigen::ArrayXXd amplitudes_of(const Image& image, int channel) {
  const auto waves = [](int size) {
    return Eigen::MatrixXcd(Eigen::MatrixXcd::NullaryExpr(size, size, [=](Index i, Index j) {
      return std::polar(1.0, 2 * pi * static_cast<double>(i * j) / size);
    }));
  };
  Eigen::ArrayXXd plane =
      Eigen::ArrayXXd::NullaryExpr(image.height, image.width, [&](Index y, Index x) {
        return image.at(static_cast<int>(x), static_cast<int>(y))[channel];
      });
  plane -= plane.mean();
  return (waves(image.height) * plane.matrix() * waves(image.width)).cwiseAbs();
}

double power_near(const Eigen::ArrayXXd& amplitudes, Index y, Index x) {
  double power = 0;
  for (Index row = y - 2; row <= y + 2; ++row)
    power += amplitudes.row((row + amplitudes.rows()) % amplitudes.rows())
                 .segment(x - 2, 5)
                 .square()
                 .sum();
  return 2 * power / amplitudes.square().sum();
}

void check_colours(const Image& image, const Image& truth) {
  const auto moments = [](const Image& picture) {
    const Eigen::MatrixXd colours =
        Eigen::Map<const Eigen::Matrix4Xf>(picture.pixels.data(), 4,
                                           static_cast<Index>(picture.size()))
            .topRows(3)
            .cast<double>();
    const Eigen::MatrixXd offsets = colours.colwise() - colours.rowwise().mean();
    return std::pair<Eigen::Vector3d, Eigen::Matrix3d>(
        colours.rowwise().mean(), offsets * offsets.transpose() / picture.size());
  };
  CHECK(moments(image).first.isApprox(moments(truth).first, 0.02));
  CHECK(moments(image).second.isApprox(moments(truth).second, 0.02));
}

/// Red against green, with a little blue of its own.
Image speckle(int width, int height, double frequency) {
  const auto ring = [=](double x, double y) {
    return std::exp(-std::pow(std::hypot(x, y) / frequency - 1, 2) * 8);
  };
  const Plane first = spot_noise(ring, width, height, 1);
  const Plane second = spot_noise(ring, width, height, 2);
  return colour_picture(width, height, [&](double u, double v) {
    const auto y = static_cast<Index>(v * height);
    const auto x = static_cast<Index>(u * width);
    return std::array{0.5 + 0.1 * first(y, x), 0.4 - 0.08 * first(y, x), 0.3 + 0.03 * second(y, x)};
  });
}

}  // namespace

TEST_CASE("gratings of 16 and 48 cycles mix to one of 32, where the blend has both") {
  const TextureMixer mixer({grating(16, 0), grating(48, 0)});
  CHECK(power_near(amplitudes_of(mixer.synthesize(mixer.mix(), 256, 256, 0), 0), 0, 32) > 0.95);
  const Eigen::ArrayXXd blend = amplitudes_of(mixer.synthesize(mixer.blend(), 256, 256, 0), 0);
  CHECK(std::min(power_near(blend, 0, 16), power_near(blend, 0, 48)) > 0.45);
}

TEST_CASE("a red grating and a blue one mix to one purple grating") {
  const auto stripes = [](int channel, double cycles) {
    return colour_picture(128, 128, [=](double u, double) {
      std::array colour{0.5, 0.5, 0.5};
      colour[channel] += 0.25 * std::cos(2 * pi * cycles * u);
      return colour;
    });
  };
  const TextureMixer mixer({stripes(0, 8), stripes(2, 24)});
  const Image mixed = mixer.synthesize(mixer.mix(), 128, 128, 0);
  for (const int c : {0, 2}) CHECK(power_near(amplitudes_of(mixed, c), 0, 16) > 0.95);
}

TEST_CASE("gratings at 10 and 50 degrees mix to one at 30") {
  for (const auto& [cycles, side] : {std::pair(32.0, 256), {40.0, 256}, {23.7, 200}}) {
    const TextureMixer mixer({grating(cycles, 10, side), grating(cycles, 50, side)});
    const Eigen::ArrayXXd amplitudes =
        amplitudes_of(mixer.synthesize(mixer.mix(), side, side, 0), 1);
    Index y = 0;
    Index x = 0;
    amplitudes.topRows(side / 2).maxCoeff(&y, &x);
    CHECK(std::abs(std::atan2(y, x) * 180 / pi - 30) <= 2);
    CHECK(power_near(amplitudes, y, x) >= 0.7);
  }
}

TEST_CASE("an exemplar's own weight gives back its spectrum and colours, among other sizes") {
  const std::vector exemplars{speckle(97, 64, 0.1), speckle(128, 128, 0.25), grating(5, 20, 50)};
  const TextureMixer mixer(exemplars);
  for (const int s : {0, 1}) {
    const Image& exemplar = exemplars[s];
    const Image result =
        mixer.synthesize(mixer.mix(Vector::Unit(3, s)), exemplar.width, exemplar.height, 3);
    check_colours(result, exemplar);
    for (int c = 0; c < 3; ++c)
      CHECK(amplitudes_of(result, c).isApprox(amplitudes_of(exemplar, c), 0.05));
    CHECK(largest_difference(result, exemplar) > 50);
  }
  check_colours(mixer.synthesize(mixer.mix(Vector{{1, 1, 0}}), 300, 41, 3), exemplars[0]);
}

TEST_CASE("a picture that does not tile leaves no cross, and its tile no seam") {
  Image ramp = speckle(128, 128, 0.2);
  for (int y = 0; y < 128; ++y) {
    for (int x = 0; x < 128; ++x) ramp.at(x, y)[0] += 0.4F * (static_cast<float>(x) / 128 - 0.5F);
  }
  const TextureMixer mixer({ramp});
  const Image tile = mixer.synthesize(mixer.mix(), 128, 128, 0);
  const auto cross = [](const Image& image) {
    return amplitudes_of(image, 0).row(0).segment(3, 8).sum();
  };
  CHECK(cross(tile) < cross(ramp) / 4);
  const auto step = [&](int from, int to) {
    double sum = 0;
    for (int y = 0; y < 128; ++y) sum += std::abs(tile.at(from, y)[0] - tile.at(to, y)[0]);
    return sum;
  };
  CHECK(step(127, 0) < 1.4 * step(60, 61));
}

TEST_CASE("the noise stays as the weights move, and flat or tiny exemplars mix") {
  const TextureMixer mixer({speckle(64, 64, 0.1), speckle(64, 64, 0.2)});
  const auto at = [&](double weight, std::uint32_t seed) {
    return mixer.synthesize(mixer.mix(Vector{{weight, 1 - weight}}), 64, 64, seed);
  };
  CHECK(largest_difference(at(0.5, 1), at(0.5, 1)) == 0);
  CHECK(largest_difference(at(0.5, 1), at(0.51, 1)) <
        largest_difference(at(0.5, 1), at(0.5, 2)) / 10);

  const TextureMixer plain({grey_picture(1, 1, [](double, double) { return 0.2; }),
                            grey_picture(5, 3, [](double, double) { return 0.6; })});
  CHECK(largest_difference(plain.synthesize(plain.mix(), 7, 2, 0),
                           grey_picture(7, 2, [](double, double) { return 0.4; })) < 0.1);
  CHECK_INPUT_ERROR(TextureMixer({}), "at least one");
}

TEST_CASE("a real texture that is near white keeps its spectrum" * doctest::skip(no_data())) {
  const Image exemplar = io::read_image(data("textures/roughcast.jpg"));
  const TextureMixer mixer({exemplar});
  const Image result = mixer.synthesize(mixer.mix(), exemplar.width, exemplar.height, 0);
  CHECK(amplitudes_of(result, 1).isApprox(amplitudes_of(exemplar, 1), 0.05));
}

TEST_CASE("real textures keep their colours, alone and in pairs" * doctest::skip(no_data())) {
  std::vector<Image> all;
  for (const auto& entry : std::filesystem::directory_iterator(data("textures"))) {
    if (entry.path().extension() == ".jpg") all.push_back(io::read_image(entry.path()));
  }
  REQUIRE(all.size() >= 12);
  for (std::size_t k = 0; k < all.size(); ++k) {
    const Image& other = all[(k + 1) % all.size()];
    const TextureMixer mixer({all[k], other});
    check_colours(mixer.synthesize(mixer.mix(Vector{{1, 0}}), all[k].width, all[k].height, 0),
                  all[k]);
    const Image mixed = mixer.synthesize(mixer.mix(), 256, 256, 0);
    for (int c = 0; c < 3; ++c)
      CHECK(std::abs(mean_channel(mixed, c) -
                     (mean_channel(all[k], c) + mean_channel(other, c)) / 2) < 0.004);
  }
}
