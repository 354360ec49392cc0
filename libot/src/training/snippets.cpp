#include <fmt/format.h>

#include <deque>
#include <opencv2/imgproc.hpp>

#include "ot/core/error.hpp"
#include "ot/training/pairs.hpp"
#include "ot/video/cuts.hpp"
#include "ot/video/resample.hpp"
#include "training/dice.hpp"
#include "video/opencv.hpp"

namespace ot {
namespace {

using training::Dice;

/// Takes the same random square from pictures of one size, at a given side.
auto random_window(const Plane& model, int side, Dice& dice) {
  const auto most = static_cast<float>(std::min(model.rows(), model.cols()));
  const int taken = static_cast<int>(dice.scale(std::min<float>(side, most), most));
  const int top = dice.below(model.rows() - taken + 1);
  const int left = dice.below(model.cols() - taken + 1);
  return [=](const Colours& picture) {
    Colours part;
    for (int c = 0; c < 3; ++c)
      part[c] = resized(picture[c].block(top, left, taken, taken), side, side).max(0).min(1);
    return part;
  };
}

/// A picture that drifts, turns and grows.
class Drift {
 public:
  explicit Drift(Dice& dice) {
    const float speed = dice.chance(0.2F) ? 0 : dice.scale(0.2F, 10);
    move_ = {dice.within(speed), dice.within(speed)};
    turn_ = dice.within(0.15F * speed);
    growth_ = dice.within(0.003F * speed);
  }

  [[nodiscard]] Plane view(const Plane& plane, int frame, int side) const {
    const double time = frame - pair_frames / 2.0;
    const float middle = static_cast<float>(plane.rows()) / 2;
    cv::Matx23d map = cv::getRotationMatrix2D_({middle, middle}, time * turn_, 1 + time * growth_);
    for (const int axis : {0, 1}) map(axis, 2) += time * move_[axis] + side / 2.0 - middle;
    Plane result(side, side);
    cv::warpAffine(video::mat_of(plane), video::mat_of(result), map, {side, side}, cv::INTER_LINEAR,
                   cv::BORDER_REFLECT);
    return result;
  }

 private:
  std::array<float, 2> move_{};
  float turn_;
  float growth_;
};

Snippet filmed(const Colours& photo, int side, Dice& dice) {
  const Colours back = random_window(photo[0], 2 * side, dice)(photo);
  const Colours front = random_window(photo[0], 2 * side, dice)(photo);
  const Plane hills = Plane::NullaryExpr(5, 5, [&] { return dice.between(0, 1); });
  const Plane matte =
      (60 * (resized(hills, 2 * side, 2 * side) - dice.between(0.5F, 1))).max(0).min(1);
  const Drift camera(dice);
  const Drift thing(dice);
  const float grain = dice.scale(0.001F, 0.015F);
  Snippet frames;
  for (int t = 0; t < pair_frames; ++t) {
    const Plane cover = thing.view(matte, t, side);
    const Plane noise = Plane::NullaryExpr(side, side, [&] { return dice.within(grain); });
    for (int c = 0; c < 3; ++c) {
      frames[t][c] = (camera.view(back[c], t, side) * (1 - cover) +
                      thing.view(front[c], t, side) * cover + noise)
                         .max(0)
                         .min(1);
    }
  }
  return frames;
}

/// The last frames of `count` runs, in order.
std::vector<std::int64_t> random_ends(const Clip& clip, int count, Dice& dice,
                                      const std::stop_token& stop) {
  std::int64_t frames = 0;
  const std::vector<std::int64_t> cuts =
      find_cuts(clip, {stop, [&](double, std::string_view) { ++frames; }});
  std::vector<std::int64_t> allowed;
  for (std::int64_t number = 0, shot = 0; number < frames; ++number) {
    if (std::ranges::binary_search(cuts, number)) shot = number;
    if (number - shot >= pair_frames - 1) allowed.push_back(number);
  }
  if (stop.stop_requested()) return {};
  if (allowed.empty())
    throw InputError(fmt::format("{}: no shot has {} frames", clip.name, pair_frames));
  std::vector<std::int64_t> ends(count);
  for (std::int64_t& end : ends) end = allowed[dice.below(allowed.size())];
  std::ranges::sort(ends);
  return ends;
}

void gather(const Clip& source, int count, int side, Dice& dice, const std::stop_token& stop,
            std::vector<Snippet>& snippets) {
  const FrameReader read = source.open();
  VideoFrame frame;
  if (source.frames == 1) {
    read(frame);
    for (int k = 0; k < count; ++k) snippets.push_back(filmed(frame.rgb, side, dice));
    return;
  }
  std::deque<Colours> recent;
  std::int64_t next = 0;
  for (const std::int64_t end : random_ends(source, count, dice, stop)) {
    for (; next <= end; ++next) {
      if (stop.stop_requested() || !read(frame)) return;
      recent.push_back(std::move(frame.rgb));
      if (recent.size() > pair_frames) recent.pop_front();
    }
    std::ranges::transform(recent, snippets.emplace_back().begin(),
                           random_window(recent[0][0], side, dice));
  }
}

}  // namespace

std::vector<Snippet> gather_snippets(std::span<const Clip> sources, int count, int side,
                                     std::uint32_t seed, const Progress& progress) {
  if (sources.empty()) throw InputError("there is no clip or photo to train on");
  Dice dice{seed};
  const auto photos = static_cast<double>(std::ranges::count(sources, 1, &Clip::frames));
  const double clips = std::ssize(sources) - photos;
  const double total = (photos > 0 ? 1 : 0) + (clips > 0 ? 3 : 0);
  std::vector<Snippet> snippets;
  double done = 0;
  for (const Clip& source : sources) {
    if (progress.cancelled()) break;
    progress.report(done, "Reading");
    done += (source.frames == 1 ? 1 / photos : 3 / clips) / total;
    const auto wanted = static_cast<int>(std::lround(done * count) - std::ssize(snippets));
    if (wanted > 0) gather(source, wanted, side, dice, progress.stop, snippets);
  }
  for (std::size_t k = snippets.size(); k > 1; --k)
    std::swap(snippets[k - 1], snippets[dice.below(k)]);
  return snippets;
}

}  // namespace ot
