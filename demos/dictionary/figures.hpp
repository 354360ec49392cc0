#pragma once

#include "dictionary/corpus.hpp"
#include "viewer/line_renderer.hpp"

namespace ot::demo {

/// The words that a histogram has most of, beyond the inputs' mean.
std::vector<std::string> leading_words(const Corpus& corpus, const Vector& masses, int count);

/// Each row as a grey picture, in reading order, with `peak` as white. A volume is seen along its
/// first axis, by its largest value.
Image sheet_of(const Places& places, const Matrix& rows, double peak);

/// These fill a view from −1 to 1 on both axes.
std::vector<viewer::Segment> curve_of(const Vector& values, double low, double high,
                                      glm::vec4 colour);

/// A polygon with an atom at each corner. Atoms that are used together are neighbours, so that a
/// cycle of inputs looks like one.
class Simplex {
 public:
  /// A row for each input.
  explicit Simplex(Matrix weights);

  [[nodiscard]] glm::vec2 place(const Vector& weights) const;
  [[nodiscard]] Vector weights_at(glm::vec2 place) const;
  [[nodiscard]] Index nearest_input(glm::vec2 place) const;
  /// With a dot for each input, joined if they are `in_order`.
  [[nodiscard]] std::vector<viewer::Segment> drawing(bool in_order) const;

 private:
  Matrix weights_;
  std::vector<Index> corners_;
};

}  // namespace ot::demo
