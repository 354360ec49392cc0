#include "video/intrinsic/marks.hpp"

#include <optional>
#include <unordered_map>

#include "ot/video/resample.hpp"
#include "video/rows.hpp"

namespace ot::video {
namespace {

bool is_on_layer(const Stroke& stroke) {
  return stroke.brush == Brush::reflectance || stroke.brush == Brush::shading;
}

/// The patch about each sample, by five numbers that do not change as it turns: its mean brightness
/// and chrominance, and how much each varies. Their unit is the distance at which patches are
/// alike.
class Patches {
 public:
  explicit Patches(const Logs& logs) {
    const Logs few = logs.sampled();
    const auto spread = [](const Plane& values, Plane& mean) -> Plane {
      mean = blurred(values, 1);
      return (blurred(values.square(), 1) - mean.square()).max(0);
    };
    numbers_[3] = spread(few.brightness, numbers_[0]).sqrt() / 0.03F;
    numbers_[4] =
        (spread(few.chroma[0], numbers_[1]) + spread(few.chroma[1], numbers_[2])).sqrt() / 0.015F;
    numbers_[0] /= 0.08F;
    numbers_[1] /= 0.025F;
    numbers_[2] /= 0.025F;
  }

  [[nodiscard]] const Plane& shape() const { return numbers_[0]; }

  /// Of the cell of a lattice that it is nearest to, or with `corner`, of one of the 32 around it.
  [[nodiscard]] std::uint64_t hash(Eigen::Index sample, int corner = -1) const {
    std::uint64_t key = 0;
    for (int k = 0; k < 5; ++k) {
      const float shift = corner < 0 ? 0.5F : static_cast<float>(corner >> k & 1);
      key = key << 12 | static_cast<std::uint64_t>(
                            std::clamp(numbers_[k](sample) + shift + 2048, 0.0F, 4095.0F));
    }
    return key;
  }

 private:
  std::array<Plane, 5> numbers_;
};

Eigen::Vector2f way_at(const Flow& flow, const Eigen::Vector2f& point) {
  const Eigen::Array2f size(flow.down.cols(), flow.down.rows());
  const Eigen::Array2f place = (point.array() * size - 0.5F).max(0).min(size - 1.001F);
  const Eigen::Array2i corner = place.cast<int>();
  const Eigen::Array2f part = place - corner.cast<float>();
  const auto at = [&](const Plane& plane) {
    return Eigen::Vector2f(1 - part.y(), part.y())
        .dot(plane.block<2, 2>(corner.y(), corner.x()).matrix() *
             Eigen::Vector2f(1 - part.x(), part.x()));
  };
  return Eigen::Array2f(at(flow.across), at(flow.down)) / size;
}

}  // namespace

void Marks::advance(const Flow& flow, int reach) {
  for (Live& live : live_) {
    ++live.age;
    for (Eigen::Vector2f& point : live.stroke.points)
      point -= way_at(flow, point - way_at(flow, point));
    std::erase_if(live.stroke.points, [](const Eigen::Vector2f& point) {
      return (point.array() - 0.5F).abs().maxCoeff() > 1;
    });
  }
  std::erase_if(live_,
                [&](const Live& live) { return is_on_layer(live.stroke) && live.age > reach; });
}

void Marks::apply(std::span<const Stroke> fresh, const Logs& logs, bool spreads, Layers& layers) {
  const auto width = static_cast<int>(logs.brightness.cols());
  const auto height = static_cast<int>(logs.brightness.rows());
  for (const Stroke& stroke : fresh) live_.push_back({dotted(stroke, width, height)});
  std::optional<Patches> patches;
  Plane alike;
  for (Live& live : live_) {
    if (!spreads || !is_on_layer(live.stroke)) continue;
    if (!patches) alike = 0 * patches.emplace(logs).shape();
    if (!live.patches) {
      Plane cover = 0 * alike;
      cover_dots(live.stroke, 0, cover);
      Hashes hashes;
      for (Eigen::Index i = 0; i < cover.size(); ++i) {
        for (int corner = 0; cover(i) > 0.99F && corner < 32; ++corner)
          hashes.insert(patches->hash(i, corner));
      }
      live.patches = std::make_shared<Hashes>(std::move(hashes));
    }
  }
  if (patches) {
    std::unordered_map<std::uint64_t, float> signs;
    for (const Live& live : live_) {
      for (const std::uint64_t key : live.patches ? *live.patches : Hashes())
        signs[key] = live.stroke.brush == Brush::reflectance ? 1 : -1;
    }
    for_rows(alike, [&](int y) {
      for (Eigen::Index i = y * alike.cols(); i < (y + 1) * alike.cols(); ++i) {
        if (const auto found = signs.find(patches->hash(i)); found != signs.end())
          alike(i) = found->second;
      }
    });
    layers.marks = resized(alike, width, height).round();
  }

  // What was drawn overrules what is only alike, and later strokes overrule earlier ones.
  Plane cover;
  for (auto run = live_.begin(); run != live_.end();) {
    const Brush brush = run->stroke.brush;
    if (!is_on_layer(run->stroke)) {
      layers.edits.push_back(run++->stroke);
      continue;
    }
    cover.setZero(height, width);
    for (; run != live_.end() && run->stroke.brush == brush; ++run)
      cover_dots(run->stroke, 0, cover);
    if (layers.marks.size() == 0) layers.marks.setZero(height, width);
    layers.marks = (cover > 0.5F).select(brush == Brush::reflectance ? 1.0F : -1.0F, layers.marks);
  }
}

}  // namespace ot::video
