#include "deflicker/filter.hpp"

#include <fmt/format.h>

#include <deque>
#include <thread>

#include "ot/core/error.hpp"
#include "ot/io/clip.hpp"
#include "ot/io/image.hpp"
#include "ot/io/output.hpp"
#include "ot/io/process.hpp"
#include "ot/video/resample.hpp"

namespace ot::demo {
namespace {

/// One camera's frames after one pass of the filter.
class Filtered {
 public:
  Filtered(const Filter& filter, const Clip& original, bool is_anchor, std::stop_token stop)
      : filter_(filter),
        name_(original.name),
        every_(is_anchor ? 1 : filter.every),
        stop_(std::move(stop)) {}

  void add(const VideoFrame& frame) {
    const std::size_t number = files_.size();
    const std::filesystem::path& out = files_.emplace_back(".png").path();
    if (number % every_ != 0) return write({resized(frame.rgb, size_[0], size_[1])}, out);
    const io::ScratchFile in(".png");
    write(frame, in.path());
    run(in.path(), out, number);
    if (stop_.stop_requested() || number > 0) return;
    const Image first = io::read_image(out);
    size_ = {first.width, first.height};
  }

  [[nodiscard]] Clip clip() const {
    std::vector<std::filesystem::path> paths;
    paths.reserve(files_.size());
    for (const io::ScratchFile& file : files_) paths.push_back(file.path());
    return io::open_pictures(name_ + ", filtered", std::move(paths)).clip;
  }

 private:
  void write(const VideoFrame& frame, const std::filesystem::path& file) const {
    Image image = to_image(frame);
    image.depth = filter_.depth;
    io::write_image(file, image);
  }

  void run(const std::string& in, const std::string& out, std::size_t number) const {
    std::vector<std::string> words = filter_.words;
    for (std::string& word : words) {
      for (const auto& [mark, text] : {std::pair<std::string_view, std::string>{"{in}", in},
                                       {"{out}", out},
                                       {"{frame}", std::to_string(number)}}) {
        for (std::size_t at = word.find(mark); at != word.npos;
             at = word.find(mark, at + text.size()))
          word.replace(at, mark.size(), text);
      }
    }
    io::Process process(words);
    process.close_input();
    while (!process.finished()) {
      if (stop_.stop_requested()) return;
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    const io::ProcessResult result = process.wait();
    std::error_code error;
    if (result.status == 0 && std::filesystem::file_size(out, error) > 0 && !error) return;
    std::string_view said = result.err;
    said = said.substr(0, said.find_last_not_of("\r\n") + 1);
    throw InputError(
        fmt::format("{}: at frame {}, the filter {} {}{}{}", name_, number, words[0],
                    result.status == 0 ? "wrote nothing to {out}"
                                       : fmt::format("failed with status {}", result.status),
                    said.empty() ? "" : ": ", said.substr(said.find_last_of("\r\n") + 1)));
  }

  const Filter& filter_;
  std::string name_;
  std::size_t every_;
  std::stop_token stop_;
  std::array<int, 2> size_{};
  std::deque<io::ScratchFile> files_;
};

}  // namespace

void Filter::check() const {
  const auto has = [&](const char* mark) {
    return std::ranges::any_of(
        words, [&](const std::string& word) { return word.find(mark) != word.npos; });
  };
  if (words.empty() && (passes > 1 || every > 1))
    throw InputError("--passes and --every go with --filter");
  if (!words.empty() && !(has("{in}") && has("{out}")))
    throw InputError(
        "--filter needs {in} and {out} among its arguments, as in 'convert {in} -normalize {out}'");
}

DeflickerReport filter_and_deflicker(const std::vector<Clip>& originals, const Filter& filter,
                                     const std::function<void(const Deflickered&)>& take,
                                     DeflickerOptions options) {
  const Progress whole = options.progress;
  const auto start_pass = [&] {
    std::deque<Filtered> all;
    for (const Clip& original : originals)
      all.emplace_back(filter, original, std::ssize(all) == options.anchor, whole.stop);
    return all;
  };
  const double steps = filter.passes + 0.5;
  std::deque<Filtered> filtered = start_pass();
  for (std::size_t k = 0; k < originals.size(); ++k) {
    const FrameReader read = originals[k].open();
    VideoFrame frame;
    for (double number = 0; !whole.cancelled() && read(frame); ++number) {
      whole.report((k + std::min(number / originals[k].frames, 1.0)) / originals.size() / steps,
                   "Filtering");
      filtered[k].add(frame);
    }
  }
  for (int pass = 1; !whole.cancelled(); ++pass) {
    std::vector<CameraClips> cameras(originals.size());
    for (std::size_t k = 0; k < cameras.size(); ++k)
      cameras[k] = {originals[k], filtered[k].clip()};
    options.progress = whole.part(pass / steps, std::min((pass + 1) / steps, 1.0));
    if (pass == filter.passes) return deflicker(cameras, take, options);
    std::deque<Filtered> next = start_pass();
    static_cast<void>(deflicker(
        cameras, [&](const Deflickered& done) { next[done.camera].add(done.result); }, options));
    filtered.swap(next);
  }
  return {Status::cancelled};
}

}  // namespace ot::demo
