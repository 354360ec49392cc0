#include "ot/io/video.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "io/raster.hpp"
#include "ot/io/image.hpp"
#include "ot/io/numbered.hpp"
#include "ot/io/process.hpp"

namespace ot::io {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

// ffmpeg gets the open file and never its name, so it can neither take the name for an option or a
// protocol nor create the file again after a signal handler has removed it.
constexpr const char* inherited_file = "file:/dev/fd/3";

Process start_ffmpeg(std::initializer_list<Arguments> parts, const OutputFile& output) {
  Arguments arguments{"ffmpeg", "-nostdin", "-loglevel", "error", "-xerror", "-y"};
  for (const Arguments& part : parts) arguments.insert(arguments.end(), part.begin(), part.end());
  return Process(arguments, {.descriptor = output.descriptor()});
}

[[noreturn]] void report_failure(const ProcessResult& result) {
  fail("ffmpeg failed with status {}: {}", result.status,
       result.err.empty() ? "no message" : result.err.substr(0, result.err.find_first_of("\r\n")));
}

// Returns its standard output.
std::string finish_ffmpeg(Process& ffmpeg) {
  ProcessResult result = ffmpeg.wait();
  if (result.status != 0) report_failure(result);
  return std::move(result.out);
}

Arguments mp4_output(int width, int height) {
  // H.264 cannot hold an odd size with half-size chroma.
  const bool even = width % 2 == 0 && height % 2 == 0;
  // clang-format off
  return {"-vf", "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_inp",
          "-pix_fmt", even ? "yuv420p" : "yuv444p",
          "-c:v", "libx264", "-preset", "veryfast", "-crf", "15",
          "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709",
          "-color_range", "tv", "-movflags", "+faststart", "-f", "mp4", inherited_file};
  // clang-format on
}

// One palette for a whole GIF needs two passes, or all frames in memory. The first pass stores the
// frames without loss and prints their palette.
Arguments gif_first_pass() {
  // clang-format off
  return {"-c:v", "ffv1", "-f", "nut", inherited_file,
          "-vf", "format=rgb24,palettegen", "-pix_fmt", "rgba", "-f", "rawvideo", "pipe:1"};
  // clang-format on
}

void gif_second_pass(const OutputFile& frames, const std::string& palette, double fps,
                     const OutputFile& output) {
  // Browsers slow down a GIF of more than 50 frames a second.
  const std::string filter =
      fmt::format("[0]{}format=rgb24[frames];[frames][1]paletteuse=diff_mode=rectangle",
                  fps > 50 ? "fps=50:eof_action=pass," : "");
  Process ffmpeg =
      start_ffmpeg({{"-f", "nut", "-i", "file:" + frames.temporary().string()},
                    {"-f", "rawvideo", "-pix_fmt", "rgba", "-s", "16x16", "-i", "pipe:0"},
                    {"-filter_complex", filter, "-loop", "0", "-f", "gif", inherited_file}},
                   output);
  ffmpeg.write(palette);
  finish_ffmpeg(ffmpeg);
}

}  // namespace

bool is_numbered(const fs::path& path) {
  const std::string type = extension(path);
  return (type == ".png" || type == ".jpg" || type == ".jpeg" || type == ".hdr") &&
         frame_path(path, 1).has_value();
}

std::vector<fs::path> numbered_files(const fs::path& path) {
  std::vector<fs::path> files;
  std::error_code error;
  for (std::size_t number = 0; is_numbered(path); ++number) {
    const fs::path file = *frame_path(path, number);
    if (fs::exists(file, error)) {
      files.push_back(file);
    } else if (!files.empty() || number == 4) {
      break;
    }
  }
  return files;
}

struct VideoWriter::State {
  fs::path path;
  int width;
  int height;
  double fps;
  std::size_t count = 0;
  bool finished = false;
  // Destroyed from last to first.
  std::optional<NumberedFiles> pictures;
  std::optional<OutputFile> video;
  std::optional<OutputFile> gif_frames;
  std::optional<Process> ffmpeg;
};

VideoWriter::VideoWriter(const fs::path& path, int width, int height, double fps,
                         std::span<const fs::path> inputs)
    : state_(new State{path, width, height, fps}) {
  const std::string type = extension(path);
  naming(path, [&] {
    check_size(width, height);
    if (!std::isfinite(fps) || fps <= 0) fail("the frame rate must be positive, not {}", fps);
    if (!is_numbered(path) && type != ".mp4" && type != ".gif") {
      fail("a video's name must end in .mp4 or .gif, or be numbered as in frames/%04d.png");
    }
  });
  if (is_numbered(path)) {
    state_->pictures.emplace(path, inputs);
    return;
  }
  const OutputFile& file = state_->video.emplace(path);
  const bool gif = type == ".gif";
  if (gif) state_->gif_frames.emplace(path);
  state_->ffmpeg = naming(path, [&] {
    return start_ffmpeg(
        {{"-f", "rawvideo", "-pix_fmt", "rgb0", "-s", fmt::format("{}x{}", width, height)},
         {"-framerate", fmt::format("{}", fps), "-i", "pipe:0"},
         gif ? gif_first_pass() : mp4_output(width, height)},
        gif ? *state_->gif_frames : file);
  });
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::write(std::span<const std::uint8_t> rgba) {
  State& s = *state_;
  std::string picture;
  naming(s.path, [&] {
    if (s.finished) fail("the video is already finished");
    if (rgba.size() != std::size_t{4} * s.width * s.height) {
      fail("frame {}: {} bytes are not {}×{} RGBA", s.count + 1, rgba.size(), s.width, s.height);
    }
    if (!s.ffmpeg) {
      Image image(s.width, s.height);
      std::ranges::transform(rgba, image.pixels.begin(), [](int level) { return level / 255.0f; });
      for (std::size_t i = 3; i < rgba.size(); i += 4) image.has_alpha |= rgba[i] != 255;
      picture = encode_image(image, extension(s.path));
    } else if (!s.ffmpeg->write({reinterpret_cast<const char*>(rgba.data()), rgba.size()})) {
      report_failure(s.ffmpeg->wait());
    }
  });
  if (s.pictures) s.pictures->add(picture);
  ++s.count;
}

void VideoWriter::finish() {
  State& s = *state_;
  naming(s.path, [&] {
    if (std::exchange(s.finished, true)) fail("the video is already finished");
    if (s.count == 0) fail("there are no frames to write");
    if (!s.ffmpeg) return;
    const std::string palette = finish_ffmpeg(*s.ffmpeg);
    if (s.gif_frames) gif_second_pass(*s.gif_frames, palette, s.fps, *s.video);
    s.gif_frames.reset();
  });
  s.pictures ? s.pictures->commit() : s.video->commit();
}

}  // namespace ot::io
