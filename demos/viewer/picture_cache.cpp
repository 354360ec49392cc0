#include "viewer/picture_cache.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

#include "ot/io/image.hpp"

namespace ot::viewer {

Pictures PictureCache::load(const std::vector<PictureSource>& sources, JobContext& context) {
  const program::Stopwatch clock;
  context.progress.report(0, "Reading");
  Pictures pictures(sources.size());
  std::vector<std::exception_ptr> errors(sources.size());
  tbb::parallel_for(std::size_t{0}, sources.size(), [&](std::size_t k) {
    const PictureSource& source = sources[k];
    std::error_code missing;
    Picture picture{source.file,
                    std::filesystem::last_write_time(source.file, missing),
                    {source.label.empty() ? source.file.filename().string() : source.label}};
    const auto kept = std::ranges::find_if(kept_, [&](const auto& old) {
      return old->file == picture.file && old->modified == picture.modified &&
             old->card.name == picture.card.name;
    });
    if (kept != kept_.end()) pictures[k] = *kept;
    if (pictures[k] || context.progress.cancelled()) return;
    try {
      picture.image = source.draw ? source.draw() : io::read_image(source.file, max_side_);
      picture.card.thumbnail = std::make_shared<Image>(io::reduce_image(picture.image, 128));
      pictures[k] = std::make_shared<Picture>(std::move(picture));
    } catch (...) {
      errors[k] = std::current_exception();
    }
  });
  context.file_seconds += clock.seconds();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
  if (std::ranges::count(pictures, nullptr) > 0) return {};
  return kept_ = pictures;
}

}  // namespace ot::viewer
