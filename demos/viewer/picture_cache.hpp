#pragma once

#include "viewer/demo.hpp"

namespace ot::viewer {

/// A picture file, or with no file a procedural sample.
struct PictureSource {
  PictureSource(std::filesystem::path path, std::string text = {},
                std::function<Image()> procedure = {})
      : file(std::move(path)), label(std::move(text)), draw(std::move(procedure)) {}

  std::filesystem::path file;
  std::string label;  ///< In the panel. By default, the file's name.
  std::function<Image()> draw;
};

struct Picture {
  std::filesystem::path file;
  std::filesystem::file_time_type modified;
  Card card;
  Image image;

  /// For errors.
  [[nodiscard]] std::string name() const { return file.empty() ? card.name : file.string(); }
};

using Pictures = std::vector<std::shared_ptr<const Picture>>;

/// Reads a job's pictures at a working size, and keeps them for the next job unless their files
/// change.
class PictureCache {
 public:
  explicit PictureCache(int max_side) : max_side_(max_side) {}

  /// The result is empty if the job is cancelled. Throws the error of the first bad file.
  Pictures load(const std::vector<PictureSource>& sources, JobContext& context);

  [[nodiscard]] int max_side() const { return max_side_; }

 private:
  int max_side_;
  Pictures kept_;
};

}  // namespace ot::viewer
