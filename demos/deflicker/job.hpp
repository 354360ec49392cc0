#pragma once

#include "clips/reel.hpp"
#include "deflicker/filter.hpp"

namespace ot::demo {

/// Clips and what to do with them.
struct Deflickering {
  /// One clip alone; an original and a processed clip for each camera; or with a filter, the
  /// originals.
  std::vector<Source> sources;
  DeflickerOptions options;
  Filter filter;
  int crf = 14;

  [[nodiscard]] bool has_pairs() const { return filter.words.empty() && sources.size() > 1; }
  [[nodiscard]] int cameras() const {
    return static_cast<int>(sources.size()) / (has_pairs() ? 2 : 1);
  }
  [[nodiscard]] std::size_t original_of(int camera) const {
    return has_pairs() ? 2 * camera : camera;
  }
  [[nodiscard]] std::size_t processed_of(int camera) const {
    return original_of(camera) + (has_pairs() ? 1 : 0);
  }

  /// Throws InputError if the clips do not go together.
  void check() const;

  /// At full size. With no `file` it only measures. Adds the time spent on files to `file_seconds`.
  DeflickerReport write(const std::filesystem::path& file, const Progress& progress,
                        double& file_seconds) const;

  /// On `clips`, which stand for the sources.
  DeflickerReport run(const std::vector<Clip>& clips,
                      const std::function<void(const Deflickered&)>& take,
                      const DeflickerOptions& with) const;
};

/// What the window shows.
struct DeflickerPreview {
  struct Track {
    Stills processed;
    Stills results;
    std::array<std::vector<float>, 3> brightness;  ///< Of the original, if any, and of those two.
  };

  Deflickering job;
  Stretch stretch;
  std::vector<viewer::Card> cards;
  std::vector<Track> cameras;
  std::vector<int> cuts;
  std::optional<DeflickerReport> report;  ///< Once it is complete.
};

/// Makes previews, and keeps what the next one can use again.
class Previewer {
 public:
  using Publish = std::function<void(std::shared_ptr<const DeflickerPreview>)>;

  Status run(const Deflickering& job, std::int64_t from, const Progress& progress,
             const Publish& publish);

 private:
  Reels reels_;
  std::optional<DeflickerPreview> last_;
};

}  // namespace ot::demo
