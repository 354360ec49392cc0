#include "clips/files.hpp"

#include "ot/io/image.hpp"
#include "viewer/folders.hpp"

namespace ot::demo {

namespace fs = std::filesystem;
using viewer::Format;

Source Sources::open(const fs::path& path, double fps, viewer::JobContext& context) {
  if (path.empty()) return nullptr;
  std::error_code missing;
  // A numbered name is no file, but its folder changes with it.
  const auto modified = fs::last_write_time(
      fs::exists(path, missing) ? path : fs::absolute(path).parent_path(), missing);
  for (const Kept& kept : kept_) {
    if (kept.path == path && kept.modified == modified && kept.fps == fps) return kept.source;
  }
  context.progress.report(0, "Opening " + path.filename().string());
  const program::Stopwatch clock;
  kept_.push_front({path, modified, fps, std::make_shared<io::ClipFile>(io::open_clip(path, fps))});
  context.file_seconds += clock.seconds();
  if (kept_.size() > 256) kept_.pop_back();
  return kept_.front().source;
}

void FileSettings::declare(program::Parameters& table) {
  table.section("Files");
  table
      .number("--crf", "Compression", crf, 0, 51,
              "Of exported videos. Lower is better and larger, and 0 in .mkv is lossless.")
      .expert();
  table
      .number("--fps", "Frame rate", fps, 1, 240,
              "Of numbered pictures. A video keeps its own timing.")
      .expert()
      .computed();
}

std::vector<std::string> clip_extensions() {
  std::vector<std::string> all = io::video_extensions();
  for (std::string& extension : io::image_extensions()) all.push_back(std::move(extension));
  return all;
}

std::vector<Format> clip_formats() {
  return {{".mp4", "H.264, with the input's timing, colours and sound.", Format::Kind::data},
          {".mov", "H.264, or ProRes for alpha.", Format::Kind::data},
          {".mkv", "H.264, or FFV1 for alpha, deep colour or no loss.", Format::Kind::data},
          {".webm", "VP9.", Format::Kind::data},
          {".png", "Pictures, numbered as in frames/%04d.png.", Format::Kind::data, true},
          {".jpg", "", Format::Kind::data, true},
          {".jpeg", "", Format::Kind::data, true},
          {".hdr", "", Format::Kind::data, true},
          {"", "", Format::Kind::data}};
}

program::Paths files_of(std::span<const Source> sources) {
  program::Paths files;
  for (const Source& source : sources) {
    if (source) files.insert(files.end(), source->files.begin(), source->files.end());
  }
  return files;
}

fs::path output_name(const fs::path& file, const std::string& label) {
  if (viewer::names_folder(file)) return file / label / "%04d.png";
  if (label.empty()) return file;
  return file.parent_path() / (file.stem().string() + "-" + label + file.extension().string());
}

Clip timed(const Clip& clip, double& seconds) {
  Clip result = clip;
  result.open = [open = clip.open, &seconds] {
    return [read = open(), &seconds](VideoFrame& frame) {
      const program::Stopwatch clock;
      const bool more = read(frame);
      seconds += clock.seconds();
      return more;
    };
  };
  return result;
}

Progress with_time_left(const Progress& progress) {
  return {progress.stop,
          [progress, clock = program::Stopwatch()](double fraction, std::string_view step) mutable {
            if (fraction == 0) clock = {};
            progress.report(fraction, program::with_time_left(step, fraction, clock.seconds()));
          }};
}

}  // namespace ot::demo
