#include "clips/reel.hpp"

#include <utility>

#include "ot/io/image.hpp"
#include "ot/video/resample.hpp"

namespace ot::demo {
namespace {

using Levels = Eigen::Array<std::uint8_t, Eigen::Dynamic, 1>;

template <class Bytes>
auto channel(Bytes& rgba, int index) {
  return Levels::Map(rgba.data() + index, std::ssize(rgba) / 4, Eigen::InnerStride<4>());
}

}  // namespace

Still::Still(const VideoFrame& frame)
    : width(frame.width()),
      height(frame.height()),
      rgba(4 * frame.rgb[0].size(), 255),
      brightness(255 * luma(frame.rgb[0].mean(), frame.rgb[1].mean(), frame.rgb[2].mean())) {
  for (int c = 0; c < (frame.alpha.size() > 0 ? 4 : 3); ++c) {
    const Plane levels = (c < 3 ? frame.rgb[c] : frame.alpha).max(0).min(1) * 255 + 0.5F;
    channel(rgba, c) = Eigen::ArrayXf::Map(levels.data(), levels.size()).cast<std::uint8_t>();
  }
}

void Still::fill(VideoFrame& frame) const {
  const bool opaque = channel(rgba, 3).minCoeff() == 255;
  frame.alpha.resize(0, 0);
  for (int c = 0; c < (opaque ? 3 : 4); ++c) {
    Plane& plane = c < 3 ? frame.rgb[c] : frame.alpha;
    plane.resize(height, width);
    Eigen::ArrayXf::Map(plane.data(), plane.size()) = channel(rgba, c).cast<float>() * (1.0F / 255);
  }
}

VideoFrame Still::frame() const {
  VideoFrame result;
  fill(result);
  return result;
}

Stretch::Stretch(const Clip& clip, std::int64_t from, std::size_t reels) {
  const double room = 2e8 / static_cast<double>(reels);
  const double pixels = 1.0 * clip.width * clip.height;
  const double longest = std::max(clip.width, clip.height);
  const double scale =
      std::min(1.0, std::clamp(std::sqrt(room / pixels / clip.frames), 480 / longest,
                               (clip.frames == 1 ? 1024 : 800) / longest));
  width = std::max(1, static_cast<int>(std::lround(scale * clip.width)));
  height = std::max(1, static_cast<int>(std::lround(scale * clip.height)));
  count = static_cast<int>(std::clamp<double>(1.02 * room / width / height, 1, clip.frames));
  first = std::clamp<std::int64_t>(from, 0, clip.frames - count);
}

bool Reel::reach(int index, const std::stop_token& stop) {
  // A reader that has thrown is not used again.
  FrameReader read = std::exchange(read_, nullptr);
  while (std::ssize(stills) <= index && !ended_ && !stop.stop_requested()) {
    if (!read) {
      read = source->clip.open();
      next_ = 0;
    }
    ended_ = !read(frame_);
    if (ended_ || next_++ < stretch.first + std::ssize(stills)) continue;
    stills.push_back(std::make_shared<Still>(VideoFrame{
        resized(frame_.rgb, stretch.width, stretch.height),
        frame_.alpha.size() > 0 ? resized(frame_.alpha, stretch.width, stretch.height) : Plane()}));
    ended_ = std::ssize(stills) == stretch.count;
  }
  if (ended_) {
    frame_ = {};
  } else {
    read_ = std::move(read);
  }
  return index < std::ssize(stills);
}

Clip Reel::clip() {
  return {source->clip.name, stretch.width, stretch.height, stretch.count, [this] {
            return [this, next = 0](VideoFrame& frame) mutable {
              if (!reach(next, {})) return false;
              stills[next++]->fill(frame);
              return true;
            };
          }};
}

viewer::Card card_of(const io::ClipFile& file, const Still& still) {
  const std::filesystem::path name = file.clip.name;
  return {(name.has_filename() ? name : name.parent_path()).filename(),
          std::make_shared<Image>(io::reduce_image(to_image(still.frame()), 128))};
}

std::vector<std::shared_ptr<Reel>> Reels::of(std::span<const Source> sources,
                                             const Stretch& stretch) {
  std::vector<std::shared_ptr<Reel>> reels;
  for (const Source& source : sources) {
    const auto old = std::ranges::find_if(kept_, [&](const auto& reel) {
      return reel && reel->source == source && reel->stretch == stretch;
    });
    reels.push_back(old != kept_.end() ? *old
                    : source           ? std::make_shared<Reel>(source, stretch)
                                       : nullptr);
  }
  return kept_ = reels;
}

void Playhead::declare(program::Parameters& table, bool wipes) {
  table.section("View");
  table.number("-t,--time", "", time, 0, 1e6, "The frame of the preview that the window shows.");
  from_ = &table
               .number("--preview-from", "Preview from", from, 0, 1e9,
                       "The window holds a stretch of a long clip, from this frame on. Exports "
                       "have it all.")
               .computed()
               .when([this] { return is_part_; });
  if (!wipes) return;
  table.number("--wipe", "", wipe, 0, 1,
               "How much of the window's view is as it was. You can drag the line.");
}

void Playhead::follow(const Stretch& stretch, std::int64_t frames) {
  count_ = stretch.count;
  first_ = stretch.first;
  is_part_ = stretch.count < frames;
  from_->limit(frames - stretch.count);
}

viewer::Timeline Playhead::timeline(viewer::Film film) {
  film.first = first_;
  return {.time = &time, .steps = std::max(count_ - 1, 0), .film = std::move(film)};
}

}  // namespace ot::demo
