#pragma once

#include <algorithm>

#include "viewer/demo.hpp"

namespace ot::viewer {

/// A file, or with no file a procedural sample.
template <class Content>
struct Source {
  Source(std::filesystem::path path, std::string text = {}, std::function<Content()> procedure = {})
      : file(std::move(path)), label(std::move(text)), make(std::move(procedure)) {}

  std::filesystem::path file;
  std::string label;  ///< In the panel. By default, the file's name.
  std::function<Content()> make;
};

template <class Content>
struct Loaded {
  std::filesystem::path file;
  std::filesystem::file_time_type modified;
  Card card;
  Content content;

  /// For errors.
  [[nodiscard]] std::string name() const { return file.empty() ? card.name : file.string(); }
};

/// Calls read(k) for each k below `count`, side by side, and counts the time as spent on files.
/// Throws the error of the first that fails.
void read_all(std::size_t count, JobContext& context, const std::function<void(std::size_t)>& read);

/// Reads a job's files, and keeps them for the next job unless they change.
template <class Content>
class FileCache {
 public:
  using Items = std::vector<std::shared_ptr<const Loaded<Content>>>;

  /// `thumbnail` may give an empty picture, for none.
  explicit FileCache(std::function<Content(const std::filesystem::path&)> read,
                     std::function<Image(const Content&)> thumbnail = {})
      : read_(std::move(read)), thumbnail_(std::move(thumbnail)) {}

  /// The result is empty if the job is cancelled. Throws the error of the first bad file.
  Items load(const std::vector<Source<Content>>& sources, JobContext& context) {
    Items items(sources.size());
    read_all(sources.size(), context, [&](std::size_t k) {
      const auto& [file, label, make] = sources[k];
      std::error_code missing;
      const auto modified = std::filesystem::last_write_time(file, missing);
      Card card{label.empty() ? file.filename().string() : label};
      for (const auto& old : kept_) {
        if (old->file == sources[k].file && old->modified == modified &&
            old->card.name == card.name) {
          items[k] = old;
          return;
        }
      }
      Content content = make ? make() : read_(file);
      if (Image picture = thumbnail_ ? thumbnail_(content) : Image(); picture.size() > 0)
        card.thumbnail = std::make_shared<Image>(std::move(picture));
      items[k] = std::make_shared<Loaded<Content>>(
          Loaded<Content>{file, modified, std::move(card), std::move(content)});
    });
    if (std::ranges::count(items, nullptr) > 0) return {};
    return kept_ = items;
  }

 private:
  std::function<Content(const std::filesystem::path&)> read_;
  std::function<Image(const Content&)> thumbnail_;
  Items kept_;
};

using PictureSource = Source<Image>;
using Picture = Loaded<Image>;
using PictureCache = FileCache<Image>;
using Pictures = PictureCache::Items;

/// Reads pictures at a working size.
PictureCache picture_cache(int max_side);

}  // namespace ot::viewer
