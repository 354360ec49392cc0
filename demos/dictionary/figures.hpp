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
/// The polygon, and a dot for each row of weights, joined in order if `in_order`.
std::vector<viewer::Segment> simplex_of(const Matrix& weights, bool in_order);
glm::vec2 place_in_simplex(const Vector& weights);

}  // namespace ot::demo
