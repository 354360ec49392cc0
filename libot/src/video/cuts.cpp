#include "ot/video/cuts.hpp"

#include <memory>

#include "ot/video/resample.hpp"
#include "video/glimpses.hpp"

namespace ot::video {
namespace {

constexpr int side = 32;
constexpr int block = 4;
constexpr int reach = 3;
constexpr float least_contrast = 0.03F;

using Tiny =
    std::array<Eigen::Array<float, side + 2 * reach, side + 2 * reach, Eigen::RowMajor>, 3>;

/// A tiny copy, with a margin.
struct Signature {
  Tiny colours;
  Tiny pattern;  ///< Less its mean colour, and over its contrast.
  float contrast = 0;

  explicit Signature(const Colours& picture) {
    const Colours tiny = resized(picture, side, side);
    const auto nearest = Eigen::ArrayXi::LinSpaced(side + 2 * reach, -reach, side + reach - 1)
                             .max(0)
                             .min(side - 1)
                             .eval();
    for (int c = 0; c < 3; ++c) {
      colours[c] = tiny[c](nearest, nearest);
      pattern[c] = colours[c] - tiny[c].mean();
      contrast += pattern[c].square().mean();
    }
    contrast = std::sqrt(contrast);
    for (auto& plane : pattern) plane /= std::max(contrast, least_contrast);
  }
};

/// The mean distance from each block of one to its closest nearby in the other.
float mismatch(const Tiny& a, const Tiny& b) {
  float total = 0;
  for (int y = reach; y < side + reach; y += block) {
    for (int x = reach; x < side + reach; x += block) {
      float least = HUGE_VALF;
      for (int v = y - reach; v <= y + reach; ++v) {
        for (int u = x - reach; u <= x + reach; ++u) {
          float sum = 0;
          for (int c = 0; c < 3; ++c)
            sum += (a[c].block<block, block>(y, x) - b[c].block<block, block>(v, u)).square().sum();
          least = std::min(least, sum);
        }
      }
      total += std::sqrt(least) / block;
    }
  }
  return total * block * block / (side * side);
}

/// 0 for the same scene, and above 0.5 for another. The patterns see through a change of exposure,
/// and the colours through something new in a corner.
float unlikeness(const Signature& a, const Signature& b) {
  const float contrast = std::max(a.contrast, b.contrast);
  const float by_colours = mismatch(a.colours, b.colours);
  // Flat pictures have only their colours to tell them apart.
  if (contrast < 0.01F) return by_colours;
  return std::min(mismatch(a.pattern, b.pattern), by_colours / std::max(contrast, least_contrast));
}

class Cuts {
 public:
  explicit Cuts(const Glimpses& source)
      : window_(
            [source]() -> std::optional<Item> {
              std::optional<Glimpse> glimpse = source();
              if (!glimpse) return {};
              Signature signature(glimpse->main);
              return Item{std::move(*glimpse), std::move(signature)};
            },
            4) {}

  std::optional<Glimpse> next() {
    if (!window_.advance()) return {};
    window_[0].glimpse.starts_shot = !window_.has(-1) || is_cut();
    return std::move(window_[0].glimpse);
  }

 private:
  struct Item {
    Glimpse glimpse;
    Signature signature;
    std::optional<float> change;  ///< From the frame before.
  };

  float between(int earlier, int later) {
    return unlikeness(window_[later].signature, window_[earlier].signature);
  }

  float change(int offset) {
    if (!window_.has(offset) || !window_.has(offset - 1)) return 0;
    std::optional<float>& known = window_[offset].change;
    if (!known) known = between(offset - 1, offset);
    return *known;
  }

  bool is_cut() {
    // Fast motion changes many frames in a row, and a cut only one.
    std::array around{change(-2), change(-1), change(1), change(2)};
    std::ranges::sort(around);
    const float bar = 0.25F + around[2];
    // After a flash the scene is back.
    return change(0) > bar && (!window_.has(1) || between(-1, 1) > bar) &&
           (!window_.has(-2) || between(-2, 0) > bar);
  }

  Window<Item> window_;
};

/// Full frames pass through `scratch`, which clips that are read in turn can share.
Clip thumbnails_of(const Clip& clip, const std::shared_ptr<VideoFrame>& scratch) {
  return {.name = clip.name, .open = [=] {
            return [scratch, read = clip.open()](VideoFrame& small) {
              if (!read(*scratch)) return false;
              small = {thumbnail(scratch->rgb)};
              if (scratch->alpha.size() > 0)
                small.alpha = resized(scratch->alpha, small.width(), small.height());
              return true;
            };
          }};
}

}  // namespace

Glimpses glimpses_of(const Clip& main, const Clip* companion, const std::stop_token& stop) {
  const auto scratch = std::make_shared<VideoFrame>();
  std::vector clips{thumbnails_of(main, scratch)};
  if (companion != nullptr) clips.push_back(thumbnails_of(*companion, scratch));
  const auto cuts =
      std::make_shared<Cuts>([stop, read = ClipsReader(clips)]() mutable -> std::optional<Glimpse> {
        std::array<VideoFrame, 2> frames;
        if (stop.stop_requested() || !read(frames)) return {};
        return Glimpse{std::move(frames[0].rgb), std::move(frames[1].rgb), false,
                       std::move(frames[0].alpha)};
      });
  return [cuts] { return cuts->next(); };
}

}  // namespace ot::video

std::vector<std::int64_t> ot::find_cuts(const Clip& clip, const Progress& progress) {
  std::vector<std::int64_t> cuts;
  const video::Glimpses next = video::glimpses_of(clip, nullptr, progress.stop);
  for (std::int64_t number = 0; const std::optional<video::Glimpse> glimpse = next(); ++number) {
    progress.report(std::min(1.0, 1.0 * number / clip.frames), "Finding cuts");
    if (glimpse->starts_shot && number > 0) cuts.push_back(number);
  }
  return cuts;
}
