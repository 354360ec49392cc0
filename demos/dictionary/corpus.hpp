#pragma once

#include "ot/entropic/barycenter.hpp"
#include "viewer/demo.hpp"

namespace ot::demo {

/// The places that histograms are on: the cells of a grid, or words.
struct Places {
  std::vector<std::size_t> shape;  ///< Of one side, for words.
  std::vector<std::string> words;
  Matrix vectors;  ///< A row for each word.

  [[nodiscard]] bool are_words() const { return !words.empty(); }
  /// For words, a blur of 1 is as wide beside the usual gap to the nearest word as it is on a grid.
  [[nodiscard]] Support support(double blur, const Device& device = {}) const;
  /// The square of that gap, or of a cell.
  [[nodiscard]] double unit_cost() const;
};

struct CorpusOptions {
  program::Paths files;  ///< None asks for the sample.
  std::filesystem::path vectors;
  program::Size tile;
  bool labelled = false;
  bool invert = false;
  int words = 500;
  int letters = 4;

  bool operator==(const CorpusOptions& other) const {
    return std::tie(files, vectors, tile.width, tile.height, labelled, invert, words, letters) ==
           std::tie(other.files, other.vectors, other.tile.width, other.tile.height, other.labelled,
                    other.invert, other.words, other.letters);
  }
};

struct Corpus {
  Places places;
  Matrix inputs;  ///< One a row. Each sums to 1.
  std::vector<std::string> names;
  std::string fingerprint;  ///< Of the values as they were read, in order.
};

/// Texts are counted on the words of `known`, if it has any. Throws InputError.
Corpus read_corpus(const CorpusOptions& options, const Places& known, viewer::JobContext& context);

}  // namespace ot::demo
