#pragma once

// A video demo's inputs and outputs.

#include "ot/io/clip.hpp"
#include "viewer/demo.hpp"

namespace ot::demo {

using Source = std::shared_ptr<const io::ClipFile>;

/// Opens a job's clips, and keeps them for the next job unless they change.
class Sources {
 public:
  /// Null for an empty name.
  Source open(const std::filesystem::path& path, double fps, viewer::JobContext& context);

 private:
  struct Kept {
    std::filesystem::path path;
    std::filesystem::file_time_type modified;
    double fps;
    Source source;
  };
  std::deque<Kept> kept_;
};

/// What all the video demos ask about their files.
struct FileSettings {
  double fps = 25;
  int crf = 14;

  void declare(program::Parameters& table);
};

std::vector<std::string> clip_extensions();
std::vector<viewer::Format> clip_formats();

/// Every file that the sources read. Null ones are passed over.
program::Paths files_of(std::span<const Source> sources);

/// `file`, or with a label, one like it: out-2.mp4. A folder stands for numbered PNG files in it.
std::filesystem::path output_name(const std::filesystem::path& file, const std::string& label = {});

/// Adds the time spent in reading `clip` to `seconds`, which must outlive its readers.
Clip timed(const Clip& clip, double& seconds);

/// For a job that goes at a steady pace: each step's words gain the time that is left.
Progress with_time_left(const Progress& progress);

}  // namespace ot::demo
