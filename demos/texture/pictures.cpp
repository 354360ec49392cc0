#include "texture/pictures.hpp"

#include <algorithm>

#include "ot/io/image.hpp"

namespace ot::demo {
namespace {

constexpr int sample_side = 256;

void set_colour(Image& image, int x, int y, glm::vec3 colour) {
  for (int c = 0; c < 3; ++c) image.at(x, y)[c] = std::clamp(colour[c], 0.0F, 1.0F);
}

Image tinted(const std::function<double(glm::dvec2)>& spots, glm::vec3 mean, glm::vec3 swing) {
  const Plane noise = spot_noise(
      [&](double x, double y) {
        return spots({x, y}) + spots({-x, -y});
      },
      sample_side, sample_side, 1);
  Image image(sample_side, sample_side);
  for (int y = 0; y < sample_side; ++y) {
    for (int x = 0; x < sample_side; ++x) set_colour(image, x, y, mean + swing * noise(y, x));
  }
  return image;
}

double bell(glm::dvec2 offset) {
  return std::exp(-glm::dot(offset, offset) / 2);
}

}  // namespace

std::vector<viewer::PictureSource> sample_textures() {
  const auto sample = [](const char* name, glm::dvec2 centre, glm::dvec2 spread, glm::vec3 mean,
                         glm::vec3 swing) {
    return viewer::PictureSource("", name, [=] {
      return tinted([&](glm::dvec2 f) { return bell((f - centre) / spread); }, mean, swing);
    });
  };
  return {
      sample("Swell", {0.003, 0.026}, {0.009, 0.005}, {0.12F, 0.42F, 0.62F}, {0.06F, 0.11F, 0.11F}),
      sample("Twill", {0.075, 0.14}, {0.008, 0.008}, {0.22F, 0.56F, 0.42F}, {0.08F, 0.12F, 0.08F}),
      sample("Sand", {-0.012, 0.08}, {0.016, 0.008}, {0.82F, 0.7F, 0.46F}, {0.08F, 0.1F, 0.09F})};
}

Image painted_texture(const std::vector<double>& spots) {
  const auto amplitude = [&](glm::dvec2 frequency) {
    double most = 0;
    for (std::size_t k = 0; k + 1 < spots.size(); k += 2) {
      const glm::dvec2 offset =
          frequency - (2.0 * glm::dvec2(spots[k], spots[k + 1]) - 1.0) * shown_frequency;
      if (glm::dot(offset, offset) < 5e-4) most = std::max(most, bell(offset / 0.005));
    }
    return most;
  };
  return tinted(amplitude, {0.42F, 0.55F, 0.36F}, {0.1F, 0.12F, 0.08F});
}

Image spectrum_picture(const Plane& amplitudes) {
  const Index reach =
      static_cast<Index>(static_cast<double>(amplitudes.rows() - 1) * shown_frequency);
  const Index first = amplitudes.rows() / 2 - reach;
  const Plane middle = amplitudes.block(first, first, 2 * reach + 1, 2 * reach + 1);
  const Plane levels =
      (middle * (40 / std::max(middle.maxCoeff(), 1e-20F))).log1p() / std::log1p(40.0F);
  Image image(static_cast<int>(levels.cols()), static_cast<int>(levels.rows()));
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const float level = levels(y, x);
      set_colour(
          image, x, y,
          glm::vec3(0.11F, 0.115F, 0.135F) +
              level * glm::mix(glm::vec3(0.1F, 0.5F, 1.2F), glm::vec3(0.9F, 0.85F, 0.8F), level));
    }
  }
  return image;
}

Image tiled(const Image& tile) {
  const Image small = io::reduce_image(tile, 256);
  Image image(3 * small.width, 3 * small.height);
  for (int y = 0; y < image.height; ++y) {
    for (int copy = 0; copy < 3; ++copy)
      std::copy_n(small.at(0, y % small.height).data(), 4 * small.width,
                  image.at(copy * small.width, y).data());
  }
  return image;
}

void add_swatch(Image& chart, glm::vec2 place, const Image& texture) {
  const auto side = static_cast<float>(chart.width);
  const glm::vec2 centre = (place + 1.0F) / 2.0F * side;
  const float radius = 0.095F * side;
  const glm::ivec2 low = glm::max(centre - radius - 1.0F, 0.0F);
  const glm::ivec2 high = glm::min(centre + radius + 2.0F, side);
  for (int y = low.y; y < high.y; ++y) {
    for (int x = low.x; x < high.x; ++x) {
      const float cover =
          std::min(radius - glm::distance(glm::vec2(x, y) + 0.5F, centre) + 0.5F, 1.0F);
      if (cover <= -1) continue;
      const auto pixel = chart.at(x, y);
      std::copy_n(texture.at((x - low.x) % texture.width, (y - low.y) % texture.height).data(), 3,
                  pixel.data());
      pixel[3] = std::max(pixel[3], cover);
    }
  }
}

}  // namespace ot::demo
