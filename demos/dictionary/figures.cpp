#include "dictionary/figures.hpp"

#include <numeric>

#include "viewer/polygon.hpp"

namespace ot::demo {
namespace {

/// A short round trip through the places, by cheapest insertion.
std::vector<Index> tour_of(const Matrix& lengths) {
  std::vector<Index> tour{0};
  for (Index next = 1; next < lengths.rows(); ++next) {
    Index best = 0;
    Vector::NullaryExpr(next, [&](Index k) {
      const Index after = tour[(k + 1) % next];
      return lengths(tour[k], next) + lengths(next, after) - lengths(tour[k], after);
    }).minCoeff(&best);
    tour.insert(tour.begin() + best + 1, next);
  }
  return tour;
}

}  // namespace

std::vector<std::string> leading_words(const Corpus& corpus, const Vector& masses, int count) {
  const Eigen::ArrayXd usual = corpus.inputs.colwise().mean();
  const Vector excess = (masses.array() - usual) / (usual + 1e-6).sqrt();
  std::vector<Index> order(masses.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](Index k) { return excess[k]; });
  std::vector<std::string> words(std::min<std::size_t>(order.size(), count));
  for (std::size_t k = 0; k < words.size(); ++k) words[k] = corpus.places.words[order[k]];
  return words;
}

Image sheet_of(const Places& places, const Matrix& rows, double peak) {
  const auto width = static_cast<int>(places.shape.back());
  const auto height = static_cast<int>(places.shape.end()[-2]);
  const auto count = static_cast<int>(rows.rows());
  const int columns = count <= 8 ? count : static_cast<int>(std::ceil(std::sqrt(count)));
  Image sheet(columns * width, (count + columns - 1) / columns * height);
  sheet.grey = true;
  for (int k = 0; k < count; ++k) {
    for (Index cell = 0; cell < rows.cols(); ++cell) {
      const auto pixel = sheet.at(k % columns * width + cell % width,
                                  k / columns * height + cell / width % height);
      std::ranges::fill(pixel.first<3>(),
                        std::clamp(static_cast<float>(rows(k, cell) / peak), pixel[0], 1.0F));
    }
  }
  return sheet;
}

std::vector<viewer::Segment> curve_of(const Vector& values, double low, double high,
                                      glm::vec4 colour) {
  std::vector<glm::vec2> points(values.size());
  for (Index k = 0; k < values.size(); ++k)
    points[k] = {1.8 * k / std::max<Index>(values.size() - 1, 1) - 0.9,
                 0.8 - 1.6 * (values[k] - low) / (high - low + 1e-300)};
  std::vector<viewer::Segment> segments{
      {{-0.9F, 0.8F}, {0.9F, 0.8F}, {0.6F, 0.62F, 0.68F, 0.4F}, 0.008F}};
  viewer::add_path(segments, points, colour, 0.018F);
  return segments;
}

Simplex::Simplex(Matrix weights)
    : weights_(std::move(weights)), corners_(tour_of(-weights_.transpose() * weights_)) {}

glm::vec2 Simplex::place(const Vector& weights) const {
  const Vector ordered = weights(corners_);
  return viewer::place_of({ordered.begin(), ordered.end()});
}

Vector Simplex::weights_at(glm::vec2 place) const {
  const std::vector<double> ordered = viewer::weights_at(place, static_cast<int>(corners_.size()));
  Vector weights(ordered.size());
  for (std::size_t k = 0; k < ordered.size(); ++k) weights[corners_[k]] = ordered[k];
  return weights;
}

Index Simplex::nearest_input(glm::vec2 place) const {
  Index nearest = 0;
  Vector::NullaryExpr(weights_.rows(), [&](Index i) {
    return glm::distance(this->place(weights_.row(i)), place);
  }).minCoeff(&nearest);
  return nearest;
}

std::vector<viewer::Segment> Simplex::drawing(bool in_order) const {
  std::vector<viewer::Segment> segments;
  const Index atoms = weights_.cols();
  for (Index a = 0; a < atoms; ++a) {
    for (Index b = 0; b < a; ++b) {
      const bool outer = a - b == 1 || a - b == atoms - 1;
      segments.push_back({place(Vector::Unit(atoms, corners_[a])),
                          place(Vector::Unit(atoms, corners_[b])),
                          {0.6F, 0.62F, 0.68F, outer ? 0.6F : 0.15F},
                          0.008F});
    }
  }
  std::vector<glm::vec2> places(weights_.rows());
  for (Index i = 0; i < weights_.rows(); ++i) places[i] = place(weights_.row(i));
  if (in_order) viewer::add_path(segments, places, {1, 0.62F, 0.25F, 0.45F}, 0.01F);
  for (const glm::vec2 dot : places)
    segments.push_back({dot, dot, {1, 0.62F, 0.25F, 1}, places.size() > 100 ? 0.018F : 0.045F});
  return segments;
}

}  // namespace ot::demo
