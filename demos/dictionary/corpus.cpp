#include "dictionary/corpus.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numbers>

#include "ot/io/array.hpp"
#include "ot/io/grid.hpp"
#include "ot/io/image.hpp"
#include "ot/io/output.hpp"
#include "ot/io/words.hpp"
#include "viewer/file_cache.hpp"

namespace ot::demo {
namespace {

namespace fs = std::filesystem;
using Named = std::vector<std::pair<std::string, Grid>>;

Matrix costs_between(const Matrix& vectors) {
  return Matrix::NullaryExpr(vectors.rows(), vectors.rows(), [&](Index i, Index j) {
    return (vectors.row(i) - vectors.row(j)).squaredNorm();
  });
}

/// A blob that swells and leans as it goes round.
Named sample() {
  constexpr std::size_t side = 48;
  Named frames;
  for (int k = 0; k < 16; ++k) {
    const double turn = std::numbers::pi * k / 8;
    Grid& grid = frames.emplace_back(fmt::format("Frame {}", k + 1), Grid{{side, side}}).second;
    for (std::size_t y = 0; y < side; ++y) {
      for (std::size_t x = 0; x < side; ++x) {
        const double radius =
            std::hypot((x - 23.5 - 9 * std::cos(turn)) / (7 + 2 * std::sin(turn)),
                       (y - 23.5 - 9 * std::sin(turn)) / (7 - 1.5 * std::cos(turn)));
        grid.values.push_back(std::exp(-std::pow((radius - 0.85) / 0.3, 2)));
      }
    }
  }
  return frames;
}

/// The tiles of a picture, in reading order, or the slices of an array along its first axis.
Named split(const fs::path& file, const CorpusOptions& options) {
  const bool picture = std::ranges::count(io::image_extensions(), io::extension(file)) > 0;
  Array all = picture ? io::read_grid(file, options.invert) : io::read_array(file);
  const auto width = static_cast<std::size_t>(options.tile.width);
  const auto height = static_cast<std::size_t>(options.tile.height);
  if (picture && width == 0) return {{file.string(), all}};
  if (all.shape.size() < 2 || all.values.empty())
    throw InputError(file.string() + ": expected an array with an input in each row");
  const double most = std::ranges::max(all.values);
  Named parts;
  const auto add = [&](std::vector<std::size_t> shape) -> std::vector<double>& {
    return parts
        .emplace_back(fmt::format("{}, input {}", file.string(), parts.size() + 1),
                      Grid{std::move(shape)})
        .second.values;
  };
  if (picture) {
    if (all.shape[0] % height != 0 || all.shape[1] % width != 0)
      throw InputError(fmt::format("{}: {}x{} pixels are not whole tiles of {}x{}", file.string(),
                                   all.shape[1], all.shape[0], width, height));
    for (std::size_t top = 0; top < all.shape[0]; top += height) {
      for (std::size_t left = 0; left < all.shape[1]; left += width) {
        std::vector<double>& values = add({height, width});
        for (std::size_t k = 0; k < width * height; ++k)
          values.push_back(all.values[(top + k / width) * all.shape[1] + left + k % width]);
      }
    }
    return parts;
  }
  const std::size_t pitch = all.values.size() / all.shape[0];
  const std::size_t length = pitch - (options.labelled ? 1 : 0);
  if (width > 0 && width * height != length)
    throw InputError(
        fmt::format("{}: an input has {} values, not {}x{}; --labelled drops a last column",
                    file.string(), length, width, height));
  std::vector<std::size_t> shape(all.shape.begin() + 1, all.shape.end());
  if (width > 0 || options.labelled)
    shape = width > 0 ? std::vector{height, width} : std::vector{length};
  for (std::size_t first = 0; first < all.values.size(); first += pitch) {
    std::vector<double>& values = add(shape);
    for (std::size_t k = first; k < first + length; ++k)
      values.push_back(options.invert ? most - all.values[k] : all.values[k]);
  }
  return parts;
}

/// The commonest words that have vectors.
Places choose_words(const std::vector<std::map<std::string, int>>& counts, const fs::path& file,
                    const CorpusOptions& options) {
  std::map<std::string, int> totals;
  for (const auto& text : counts) {
    for (const auto& [word, count] : text) {
      if (std::ssize(word) >= options.letters) totals[word] += count;
    }
  }
  const auto vectors = io::read_word_vectors(file, totals);
  if (vectors.size() < 2)
    throw InputError(file.string() + ": it has vectors for fewer than two of the texts' words");
  Places places;
  for (const auto& entry : vectors) places.words.push_back(entry.first);
  std::ranges::stable_sort(places.words, std::greater(),
                           [&](const std::string& word) { return totals[word]; });
  places.words.resize(std::min<std::size_t>(places.words.size(), options.words));
  places.shape = {places.words.size()};
  places.vectors =
      Matrix::NullaryExpr(std::ssize(places.words), std::ssize(vectors.begin()->second),
                          [&](Index i, Index k) { return vectors.at(places.words[i])[k]; });
  return places;
}

bool holds_vectors(const fs::path& file) {
  return io::extension(file) == ".vec" || file.filename().string().starts_with("glove");
}

}  // namespace

double Places::unit_cost() const {
  if (!are_words()) return 1;
  const Matrix costs = costs_between(vectors);
  Vector nearest = (costs.array() > 0).select(costs, costs.maxCoeff() + 1e-50).rowwise().minCoeff();
  std::ranges::sort(nearest);
  return nearest[nearest.size() / 2];
}

Support Places::support(double blur, const Device& device) const {
  if (!are_words()) return GridSupport{shape, blur, device};
  return MatrixSupport{costs_between(vectors), 2 * blur * blur * unit_cost()};
}

Corpus read_corpus(const CorpusOptions& options, const Places& known, viewer::JobContext& context) {
  program::Paths files = options.files;
  const auto listed = std::ranges::find_if(files, holds_vectors);
  const fs::path vectors =
      options.vectors.empty() && listed != files.end() ? *listed : options.vectors;
  std::erase(files, vectors);
  Corpus corpus;
  Named grids;
  if (vectors.empty() && !known.are_words()) {
    std::vector<Named> parts(files.size());
    viewer::read_all(files.size(), context, [&](std::size_t k) {
      if (files.size() > 1 && io::extension(files[k]) == ".txt")
        throw InputError(files[k].string() + ": texts need word vectors (--vectors)");
      parts[k] = split(files[k], options);
    });
    for (Named& part : parts) std::ranges::move(part, std::back_inserter(grids));
    if (files.empty()) grids = sample();
  } else {
    std::vector<std::map<std::string, int>> counts(files.size());
    viewer::read_all(files.size(), context, [&](std::size_t k) {
      if (std::ranges::count(io::image_extensions(), io::extension(files[k])) > 0)
        throw InputError(files[k].string() + ": it is a picture, but this dictionary is of words");
      counts[k] = io::count_words(files[k]);
    });
    if (files.empty()) throw InputError("give the texts too");
    if (context.progress.cancelled()) return {};
    corpus.places = known.are_words() ? known : choose_words(counts, vectors, options);
    for (std::size_t k = 0; k < files.size(); ++k) {
      Grid& grid = grids.emplace_back(files[k].string(), Grid{corpus.places.shape}).second;
      for (const std::string& word : corpus.places.words) grid.values.push_back(counts[k][word]);
      if (std::ranges::max(grid.values) == 0)
        throw InputError(files[k].string() + ": it has none of the dictionary's words");
    }
  }
  if (context.progress.cancelled()) return {};
  corpus.places.shape = grids[0].second.shape;
  corpus.inputs.resize(std::ssize(grids), std::ssize(grids[0].second.values));
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const auto& [name, grid] : grids) {
    for (const std::byte byte : std::as_bytes(std::span(grid.values)))
      hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3;
    if (grid.shape != corpus.places.shape) {
      throw InputError(fmt::format("{}: its shape is {}, but that of {} is {}", name,
                                   fmt::join(grid.shape, "×"), grids[0].first,
                                   fmt::join(corpus.places.shape, "×")));
    }
    corpus.inputs.row(std::ssize(corpus.names)) = normalized_masses(grid, name);
    corpus.names.push_back(fs::path(name).filename());
  }
  corpus.fingerprint = fmt::format("{:016x}", hash);
  return corpus;
}

}  // namespace ot::demo
