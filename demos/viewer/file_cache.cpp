#include "viewer/file_cache.hpp"

#include <oneapi/tbb/parallel_for.h>

#include "ot/io/image.hpp"

namespace ot::viewer {

void read_all(std::size_t count, JobContext& context,
              const std::function<void(std::size_t)>& read) {
  const program::Stopwatch clock;
  context.progress.report(0, "Reading");
  std::vector<std::exception_ptr> errors(count);
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t k) {
    try {
      if (!context.progress.cancelled()) read(k);
    } catch (...) {
      errors[k] = std::current_exception();
    }
  });
  context.file_seconds += clock.seconds();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

PictureCache picture_cache(int max_side) {
  return PictureCache(
      [max_side](const std::filesystem::path& file) { return io::read_image(file, max_side); },
      [](const Image& image) { return io::reduce_image(image, 128); });
}

}  // namespace ot::viewer
