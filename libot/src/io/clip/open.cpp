#include <algorithm>
#include <cstring>

#include "io/clip/decoder.hpp"
#include "io/input.hpp"
#include "ot/io/image.hpp"
#include "ot/io/numbered.hpp"
#include "ot/io/video.hpp"

namespace ot::io {
namespace {

namespace fs = std::filesystem;

bool is_picture(const fs::path& path) {
  return extension(path) != ".gif" && std::ranges::count(image_extensions(), extension(path)) > 0;
}

std::vector<fs::path> pictures_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (is_picture(entry.path()) && !entry.path().filename().string().starts_with('.'))
      files.push_back(entry.path());
  }
  std::ranges::sort(files, [](const fs::path& a, const fs::path& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  return files;
}

/// A run that stops at a gap would lose the frames after it.
void check_no_gap(const fs::path& pattern, const std::vector<fs::path>& files) {
  std::size_t first = 0;
  while (*frame_path(pattern, first) != files[0]) ++first;
  const std::size_t end = first + files.size();
  std::error_code error;
  for (std::size_t number = end + 1; number < end + 1000; ++number) {
    if (fs::exists(*frame_path(pattern, number), error))
      fail("{} is missing, but later frames are there; to take those that are, name their folder",
           frame_path(pattern, end)->string());
  }
}

}  // namespace

std::vector<std::string> video_extensions() {
  return {".mp4", ".mov", ".mkv", ".webm", ".m4v", ".avi", ".mts",
          ".ts",  ".mpg", ".mxf", ".ogv",  ".y4m", ".gif"};
}

ClipFile open_pictures(std::string name, std::vector<fs::path> files, double fps) {
  if (files.empty()) fail("{}: there are no pictures", name);
  const Image first = read_image(files[0]);
  const auto shared = std::make_shared<const std::vector<fs::path>>(files);
  const auto read = [shared, width = first.width, height = first.height](std::int64_t number) {
    const fs::path& file = (*shared)[number];
    const Image image = read_image(file);
    if (image.width != width || image.height != height)
      fail("{}: it is {}×{}, but the first frame is {}×{}", file.string(), image.width,
           image.height, width, height);
    return to_frame(image);
  };
  return {make_clip(std::move(name), std::ssize(files), read), fps, first.depth, first.has_alpha,
          std::move(files)};
}

ClipFile open_clip(const fs::path& path, double fps) {
  std::error_code error;
  if (fs::is_directory(path, error)) return open_pictures(path, pictures_in(path), fps);
  if (!fs::exists(path, error) && is_numbered(path)) {
    std::vector<fs::path> files = numbered_files(path);
    if (files.empty())
      fail("{}: no such picture has a number from 0 to 4; for others, name their folder",
           path.string());
    check_no_gap(path, files);
    return open_pictures(path, std::move(files), fps);
  }
  if (fs::is_other(path, error))
    fail("{}: is a device or pipe, and a clip is read more than once", path.string());
  return is_picture(path) ? open_pictures(path, {path}, fps) : open_video(path);
}

}  // namespace ot::io
