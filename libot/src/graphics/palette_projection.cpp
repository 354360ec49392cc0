#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "core/parallel.hpp"
#include "ot/core/error.hpp"
#include "ot/entropic/coordinates.hpp"
#include "ot/entropic/sinkhorn.hpp"
#include "ot/graphics/palette.hpp"

namespace ot {
namespace {

constexpr int target_swatches = 20'000;

/// The colour cube as a grid, with black and white on its corner cells and red as the slowest axis.
class Cube {
 public:
  explicit Cube(const PaletteOptions& options)
      : bins_(options.bins),
        blur_(options.blur * (bins_ - 1)),
        device_(options.device),
        means_(bins_) {
    for (int i = 0; i < bins_; ++i) {
      const Eigen::ArrayXd places = Eigen::ArrayXd::LinSpaced(bins_, 0, bins_ - 1);
      const Eigen::ArrayXd kernel = (-0.5 * ((places - i) / blur_).square()).max(-100).exp();
      means_[i] = (kernel * places).sum() / kernel.sum();
    }
  }

  [[nodiscard]] GridSupport support() const {
    return {std::vector<std::size_t>(3, bins_), blur_, device_};
  }
  [[nodiscard]] Grid grid(const Vector& masses) const {
    return {support().shape, {masses.begin(), masses.end()}};
  }

  /// Calls visit(cell, share) for the eight cells around a colour. Their mean is the colour.
  template <class Visit>
  void for_cells_around(const Rgb& colour, const Visit& visit) const {
    Index cell = 0;
    std::array<std::array<double, 2>, 3> shares{};
    for (int c = 0; c < 3; ++c) {
      const double place = std::clamp(colour[c], 0.0F, 1.0F) * (bins_ - 1.0);
      const int below = std::min(static_cast<int>(place), bins_ - 2);
      cell = cell * bins_ + below;
      shares[c] = {below + 1 - place, place - below};
    }
    for (int corner = 0; corner < 8; ++corner) {
      const int r = corner >> 2, g = corner >> 1 & 1, b = corner & 1;
      visit(cell + (r * bins_ + g) * bins_ + b, shares[0][r] * shares[1][g] * shares[2][b]);
    }
  }

  [[nodiscard]] Vector histogram(const Palette& palette) const {
    Vector masses = Vector::Zero(Index{bins_} * bins_ * bins_);
    for (const Swatch& swatch : palette) {
      for_cells_around(swatch.colour,
                       [&](Index cell, double share) { masses[cell] += swatch.weight * share; });
    }
    return masses;
  }

  [[nodiscard]] Rgb colour(Index cell) const {
    Rgb colour{};
    for (int c = 2; c >= 0; --c, cell /= bins_)
      colour[c] = static_cast<float>(cell % bins_) / static_cast<float>(bins_ - 1);
    return colour;
  }

  /// The value whose blur has its mean at `place`. Near a face of the cube the kernel is cut off
  /// and pulls means inwards, which would turn blacks and whites grey.
  [[nodiscard]] float unblurred(double place) const {
    const auto above =
        std::clamp<Index>(std::ranges::upper_bound(means_, place) - means_.begin(), 1, bins_ - 1);
    const double part = (place - means_[above - 1]) / (means_[above] - means_[above - 1]);
    return static_cast<float>(
        std::clamp((static_cast<double>(above) - 1 + part) / (bins_ - 1), 0.0, 1.0));
  }

  [[nodiscard]] Palette draw(const Vector& masses) const {
    Palette cells;
    for (Index cell = 0; cell < masses.size(); ++cell) {
      if (masses[cell] > 1e-9) cells.push_back({colour(cell), static_cast<float>(masses[cell])});
    }
    Palette drawn = thin(cells, target_swatches);
    std::mt19937 random(1);
    for (Swatch& swatch : drawn) {
      for (float& value : swatch.colour) {
        value = std::clamp(value + (static_cast<float>(random()) * 0x1p-32F - 0.5F) /
                                       static_cast<float>(bins_ - 1),
                           0.0F, 1.0F);
      }
    }
    std::ranges::shuffle(drawn, random);
    return drawn;
  }

 private:
  int bins_;
  double blur_;
  Device device_;
  std::vector<double> means_;
};

/// The references' barycenter, with the given weights or those that bring it closest to the photo.
Coordinates find_target(const Cube& cube, const Vector& photo, std::span<const Palette> references,
                        const PaletteOptions& options, const Progress& progress) {
  std::vector<Vector> histograms(references.size());
  parallel_for(static_cast<int>(references.size()), 1,
               [&](int k) { histograms[k] = cube.histogram(references[k]); });
  if (options.weights.empty() && references.size() > 1) {
    // Barycenters are blurred, so the photo is too: its own palette is then a perfect match.
    const Vector blurred = barycenter(cube.support(), {photo}).masses;
    // Grids finer than the blur add nothing that the weights depend on.
    const auto side = static_cast<Index>(2.2 / options.blur);
    return coordinates(
        cube.support(), histograms, blurred,
        {.tolerance = 1e-3, .max_search_cells = side * side * side, .progress = progress});
  }
  const Vector weights =
      Eigen::Map<const Vector>(options.weights.data(), std::ssize(options.weights));
  Barycenter found = barycenter(cube.support(), histograms, weights, {.progress = progress});
  return {found.status, normalized_masses(weights, std::ssize(references), "weights"), 0,
          std::move(found.masses)};
}

}  // namespace

void check_palette_options(const PaletteOptions& options, std::size_t references) {
  if (options.bins < 16 || options.bins > 192) {
    throw InputError(fmt::format("bins must be from 16 to 192, not {}", options.bins));
  }
  if (!(options.blur >= 0.004 && options.blur <= 0.25)) {
    throw InputError(fmt::format("the blur must be from 0.004 to 0.25, not {}", options.blur));
  }
  const auto most = static_cast<std::size_t>(64 * std::min(1.0, std::pow(128.0 / options.bins, 3)));
  if (references < 1 || references > most) {
    throw InputError(fmt::format("a projection on {} bins takes 1 to {} references, not {}",
                                 options.bins, most, references));
  }
  if (!options.weights.empty() && options.weights.size() != references) {
    throw InputError(
        fmt::format("{} weights for {} references", options.weights.size(), references));
  }
}

Regrade project_palette(const Palette& photo, std::span<const Palette> references,
                        const PaletteOptions& options) {
  check_palette_options(options, references.size());
  const Cube cube(options);
  const Vector masses = cube.histogram(photo);
  const double split = references.size() > 1 ? 0.8 : 0.1;
  const Coordinates target =
      find_target(cube, masses, references, options, options.progress.part(0, split));
  if (target.status != Status::converged) return {target.status};

  EntropicTransport transport =
      sinkhorn(cube.grid(masses), cube.grid(target.barycenter), Cost::sqeuclidean,
               {.epsilon = 2 * std::pow(cube.support().blur, 2),
                .tolerance = 5e-4,
                .wants_map = true,
                .progress = options.progress.part(split, 1),
                .device = options.device});
  if (transport.status != Status::converged) return {transport.status};
  // The photo's own colours, not the cells, are fitted: cells would lend a flat area a spread.
  Matrix& destinations = transport.map;
  for (Index cell = 0; cell < masses.size(); ++cell) {
    if (masses[cell] <= 0) continue;
    for (double& place : destinations.row(cell)) place = cube.unblurred(place);
  }
  std::vector<ColourMove> moves;
  moves.reserve(photo.size());
  for (const Swatch& swatch : photo) {
    Eigen::RowVector3f to = Eigen::RowVector3f::Zero();
    cube.for_cells_around(swatch.colour, [&](Index cell, double share) {
      to += (share * destinations.row(cell)).cast<float>();
    });
    moves.push_back({swatch.colour, {to[0], to[1], to[2]}, swatch.weight});
  }
  return {Status::converged,
          {target.weights.begin(), target.weights.end()},
          cube.draw(target.barycenter),
          fit_lut(moves, options.smoothness)};
}

}  // namespace ot
