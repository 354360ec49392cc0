#include "viewer/exporter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ot/io/image.hpp"
#include "ot/io/numbered.hpp"
#include "viewer/camera.hpp"
#include "viewer/folders.hpp"

namespace ot::viewer {

Format output_format(const std::filesystem::path& file, const Demo& demo,
                     const program::Paths& inputs) {
  const std::vector<Format> formats = demo.describe().formats;
  const auto folder = std::ranges::find(formats, "", &Format::extension);
  demo.check_output(inputs, file);
  if (folder != formats.end() && names_folder(file)) return *folder;
  std::vector<std::string> extensions(formats.size());
  std::ranges::transform(formats, extensions.begin(), &Format::extension);
  std::erase(extensions, "");
  if (folder != formats.end()) extensions.emplace_back("/ for a folder");
  io::check_extension(file, extensions);
  Format format = *std::ranges::find(formats, io::extension(file), &Format::extension);
  if (format.kind == Format::Kind::picture && io::is_numbered(file)) {
    format.kind = Format::Kind::video;
  } else if (format.counts && io::frame_path(file, 1)) {
    const io::NumberedFiles trial(file, inputs);
  } else {
    io::check_output(file, inputs);
  }
  return format;
}

void write_picture(const std::filesystem::path& file, glm::ivec2 size,
                   std::span<const std::uint8_t> rgba) {
  Image image(size.x, size.y);
  std::ranges::transform(rgba, image.pixels.begin(), [](float level) { return level / 255; });
  io::write_image(file, image);
}

Exporter::Exporter(Demo& demo, std::filesystem::path file, const Format& format,
                   const Playback& playback, const program::Paths& inputs)
    : demo_(demo), file_(std::move(file)), playback_(playback) {
  if (format.kind == Format::Kind::data) {
    const Progress progress{stop_.get_token(),
                            [this](double part, std::string_view) { fraction_ = part; }};
    writing_ = std::async(std::launch::async, demo.save(file_), progress);
    return;
  }
  view_ = demo.exported_view();
  const glm::ivec2 size = demo.export_size(format);
  target_.emplace(size, demo.views().at(view_).multisampled());
  if (format.kind == Format::Kind::picture) {
    writing_ = std::async(std::launch::async,
                          [this, size, pixels = draw({})] { write_picture(file_, size, pixels); });
    return;
  }
  demo.follow_time();
  const double period = playback.period(demo.timeline().value_or(Timeline{}));
  frames_ = std::max(1, static_cast<int>(std::lround(period * playback.fps)));
  video_.emplace(file_, size.x, size.y, playback.fps, inputs);
}

Exporter::~Exporter() {
  stop_.request_stop();
}

std::vector<std::uint8_t> Exporter::draw(std::optional<double> seconds) {
  const std::optional<Timeline> timeline = seconds ? demo_.timeline() : std::nullopt;
  const double shown =
      timeline ? std::exchange(*timeline->time, playback_.time_at(*timeline, *seconds)) : 0;
  target_->begin();
  demo_.draw(view_, Camera{}.frame(demo_.views()[view_], target_->size()));
  target_->end();
  if (timeline) *timeline->time = shown;
  return target_->read();
}

bool Exporter::advance() {
  if (sent_ < frames_ && drawn_.empty()) drawn_ = draw(static_cast<double>(sent_) / playback_.fps);
  if (writing_.valid()) {
    if (writing_.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) return false;
    writing_.get();
  }
  if (sent_ == frames_) return true;
  fraction_ = static_cast<double>(++sent_) / frames_;
  writing_ = std::async(std::launch::async,
                        [this, last = sent_ == frames_, pixels = std::exchange(drawn_, {})] {
                          video_->write(pixels);
                          if (last) video_->finish();
                        });
  return false;
}

Activity Exporter::activity() const {
  return {fraction_, program::with_time_left("Writing " + file_.filename().string(), fraction_,
                                             clock_.seconds())};
}

}  // namespace ot::viewer
