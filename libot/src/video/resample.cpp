#include "ot/video/resample.hpp"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "ot/core/error.hpp"
#include "video/opencv.hpp"
#include "video/rows.hpp"

namespace ot {

using video::mat_of;

Plane resized(const Plane& plane, int width, int height) {
  Plane result(height, width);
  cv::resize(mat_of(plane), mat_of(result), {width, height}, 0, 0,
             width <= plane.cols() && height <= plane.rows() ? cv::INTER_AREA : cv::INTER_LINEAR);
  return result;
}

Colours resized(const Colours& colours, int width, int height) {
  Colours result;
  parallel_for(3, 1, [&](int c) { result[c] = resized(colours[c], width, height); });
  return result;
}

int even_factor(int width, int height, double most) {
  const int limit = std::max(1, static_cast<int>(std::min(most, std::min(width, height) / 16.0)));
  for (int factor = limit; 2 * factor > limit; --factor) {
    if (width % factor == 0 && height % factor == 0) return factor;
  }
  return limit;
}

void add_enlarged(const Plane& small, Plane& plane) {
  const auto rows = static_cast<int>(small.rows());
  const Plane wide = resized(small, static_cast<int>(plane.cols()), rows);
  video::for_rows(plane, [&](int y) {
    const auto [above, part] = video::between_pixels(y, static_cast<int>(plane.rows()), rows);
    plane.row(y) += (1 - part) * wide.row(above) + part * wide.row(std::min(above + 1, rows - 1));
  });
}

Colours thumbnail(const Colours& colours) {
  const auto width = static_cast<int>(colours[0].cols());
  const auto height = static_cast<int>(colours[0].rows());
  const int factor = (std::max(width, height) + 319) / 320;
  return resized(colours, std::max(width / factor, 16), std::max(height / factor, 16));
}

Plane luma(const Colours& colours) {
  return luma(colours[0], colours[1], colours[2]);
}

Plane blurred(const Plane& plane, double sigma) {
  if (sigma < 0.1) return plane;
  Plane result(plane.rows(), plane.cols());
  cv::GaussianBlur(mat_of(plane), mat_of(result), {}, sigma, sigma, cv::BORDER_REFLECT);
  return result;
}

Clip matched(const Clip& clip, const Clip& model) {
  if (std::abs(clip.frames - model.frames) > 8 + model.frames / 10) {
    throw InputError(fmt::format("{} has {} frames, but {} has {}", clip.name, clip.frames,
                                 model.name, model.frames));
  }
  if (clip.width == model.width && clip.height == model.height) return clip;
  if (std::abs(1.0 * clip.width / clip.height * model.height / model.width - 1) > 0.02) {
    throw InputError(fmt::format("{} is {}×{} and {} is {}×{}, which is another shape", clip.name,
                                 clip.width, clip.height, model.name, model.width, model.height));
  }
  return {clip.name, model.width, model.height, clip.frames,
          [open = clip.open, width = model.width, height = model.height] {
            return [=, read = open()](VideoFrame& frame) {
              if (!read(frame)) return false;
              frame.rgb = resized(frame.rgb, width, height);
              if (frame.alpha.size() > 0) frame.alpha = resized(frame.alpha, width, height);
              return true;
            };
          }};
}

ClipsReader::ClipsReader(std::vector<Clip> clips) : clips_(std::move(clips)) {
  for (const Clip& clip : clips_) readers_.push_back(clip.open());
}

bool ClipsReader::operator()(std::span<VideoFrame> frames) {
  const bool more = readers_[0](frames[0]);
  for (std::size_t k = 1; k < readers_.size(); ++k) {
    if (readers_[k](frames[k]) == more) continue;
    throw InputError(fmt::format("{} ends after {} frames, but {} has more",
                                 clips_[more ? k : 0].name, count_, clips_[more ? 0 : k].name));
  }
  ++count_;
  return more;
}

}  // namespace ot
