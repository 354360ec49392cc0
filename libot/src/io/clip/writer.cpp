#include <algorithm>
#include <future>

#include "io/clip/exr.hpp"
#include "io/clip/sink.hpp"
#include "io/input.hpp"
#include "ot/io/image.hpp"
#include "ot/io/numbered.hpp"
#include "ot/io/video.hpp"

namespace ot::io {
namespace {

namespace fs = std::filesystem;

std::string encoded(const VideoFrame& frame, int depth, const std::string& type) {
  if (type == ".exr") return encode_exr(frame);
  Image image = to_image(frame);
  image.grey = (frame.rgb[0] == frame.rgb[1]).all() && (frame.rgb[0] == frame.rgb[2]).all();
  image.depth = depth;
  return encode_image(image, type);
}

class Pictures final : public ClipWriter::Sink {
 public:
  Pictures(const fs::path& path, const ClipOutput& output)
      : files_(path, output.inputs), type_(extension(path)), depth_(output.pictures.depth) {}

  /// One picture is compressed while the next is computed.
  void write(const VideoFrame& frame, const VideoFrame& /*clock*/) override {
    finish();
    pending_ = std::async(std::launch::async, encoded, frame, depth_, type_);
  }
  void finish() override {
    if (pending_.valid()) files_.add(pending_.get());
  }
  void commit() override { files_.commit(); }

 private:
  NumberedFiles files_;
  std::string type_;
  int depth_;
  std::future<std::string> pending_;
};

class Picture final : public ClipWriter::Sink {
 public:
  Picture(const fs::path& path, int depth) : file_(path), type_(extension(path)), depth_(depth) {}

  void write(const VideoFrame& frame, const VideoFrame& /*clock*/) override {
    file_.write(encoded(frame, depth_, type_));
  }
  void commit() override { file_.commit(); }

 private:
  OutputFile file_;
  std::string type_;
  int depth_;
};

}  // namespace

ClipWriter::ClipWriter(const fs::path& path, const ClipOutput& output) : path_(path) {
  if (is_numbered(path) || (extension(path) == ".exr" && frame_path(path, 1))) {
    sink_ = std::make_unique<Pictures>(path, output);
    return;
  }
  const std::vector<std::string> types{".mp4", ".mov",  ".mkv", ".webm", ".png",
                                       ".jpg", ".jpeg", ".hdr", ".exr"};
  check_extension(path, types);
  check_output(path, output.inputs);
  if (std::ranges::find(types, extension(path)) - types.begin() < 4) {
    sink_ = make_encoder(path, output);
  } else if (output.pictures.clip.frames == 1) {
    sink_ = std::make_unique<Picture>(path, output.pictures.depth);
  } else {
    fail("{}: one picture cannot hold {} frames; number them, as in frames/%04d.png", path.string(),
         output.pictures.clip.frames);
  }
}

ClipWriter::ClipWriter(ClipWriter&&) noexcept = default;
ClipWriter::~ClipWriter() = default;

void ClipWriter::write(const VideoFrame& frame, const VideoFrame& clock) {
  naming(path_, [&] { sink_->write(frame, clock); });
}

void ClipWriter::finish() {
  if (!std::exchange(finished_, true)) naming(path_, [&] { sink_->finish(); });
}

void ClipWriter::commit() {
  finish();
  sink_->commit();
}

}  // namespace ot::io
