#include "video/cuts.hpp"

#include <memory>

#include "ot/video/resample.hpp"

namespace ot::video {
namespace {

constexpr int side = 32;
constexpr int block = 4;
constexpr int reach = 3;

/// A tiny copy, less its mean colour and over its contrast.
struct Signature {
  std::array<Eigen::Array<float, side + 2 * reach, side + 2 * reach, Eigen::RowMajor>, 3> padded;
  Eigen::Array3f mean;
  float contrast = 0;

  explicit Signature(const Colours& colours) {
    Colours tiny = resized(colours, side, side);
    for (int c = 0; c < 3; ++c) {
      tiny[c] -= mean[c] = tiny[c].mean();
      contrast += tiny[c].square().mean();
    }
    contrast = std::sqrt(contrast);
    const auto nearest = Eigen::ArrayXi::LinSpaced(side + 2 * reach, -reach, side + reach - 1)
                             .max(0)
                             .min(side - 1)
                             .eval();
    for (int c = 0; c < 3; ++c) padded[c] = tiny[c](nearest, nearest) / std::max(contrast, 0.03F);
  }
};

/// What is left when each block of one has found its closest nearby in the other: 0 for the same
/// scene, and about 0.5 for another.
float unlikeness(const Signature& a, const Signature& b) {
  float total = 0;
  for (int y = reach; y < side + reach; y += block) {
    for (int x = reach; x < side + reach; x += block) {
      float least = HUGE_VALF;
      for (int v = y - reach; v <= y + reach; ++v) {
        for (int u = x - reach; u <= x + reach; ++u) {
          float sum = 0;
          for (int c = 0; c < 3; ++c)
            sum += (a.padded[c].block<block, block>(y, x) - b.padded[c].block<block, block>(v, u))
                       .square()
                       .sum();
          least = std::min(least, sum);
        }
      }
      total += std::sqrt(least) / block;
    }
  }
  // Flat pictures have only their colours to tell them apart.
  const bool flat = std::max(a.contrast, b.contrast) < 0.01F;
  return total * block * block / (side * side) + (flat ? (a.mean - b.mean).matrix().norm() : 0);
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
    const float bar = 0.15F + 1.3F * around[2];
    // After a flash the scene is back.
    return change(0) > bar && (!window_.has(1) || between(-1, 1) > bar) &&
           (!window_.has(-2) || between(-2, 0) > bar);
  }

  Window<Item> window_;
};

}  // namespace

Glimpses glimpses_of(const Clip& main, const Clip* companion, const std::stop_token& stop) {
  const auto frames = std::make_shared<std::array<VideoFrame, 2>>();
  const auto cuts = std::make_shared<Cuts>([frames, stop,
                                            read = PairReader(main, companion)]() mutable
                                           -> std::optional<Glimpse> {
    auto& [first, second] = *frames;
    if (stop.stop_requested() || !read(first, second)) return {};
    Glimpse glimpse{thumbnail(first.rgb), second.width() > 0 ? thumbnail(second.rgb) : Colours()};
    if (first.alpha.size() > 0)
      glimpse.alpha = resized(first.alpha, glimpse.main[0].cols(), glimpse.main[0].rows());
    return glimpse;
  });
  return [cuts] { return cuts->next(); };
}

}  // namespace ot::video
