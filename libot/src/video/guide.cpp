#include "video/guide.hpp"

#include <memory>

#include "video/quantiles.hpp"

namespace ot::video {
namespace {

struct Item {
  bool starts_shot;
  Colours picture;
  std::array<Quantiles, 3> channels;
};

}  // namespace

Glimpses with_guide(Glimpses source, double smoothing) {
  const auto measured = [source = std::move(source)]() -> std::optional<Item> {
    std::optional<Glimpse> glimpse = source();
    if (!glimpse) return {};
    Item item{glimpse->starts_shot, std::move(glimpse->main)};
    const Plane all = Plane::Ones(item.picture[0].rows(), item.picture[0].cols());
    for (int c = 0; c < 3; ++c) item.channels[c] = quantiles_of(item.picture[c], all);
    return item;
  };
  return [smoothing, window = std::make_shared<Window<Item>>(
                         measured, reach_for(smoothing))]() -> std::optional<Glimpse> {
    if (!window->advance()) return {};
    Item& now = (*window)[0];
    Glimpse glimpse{{}, std::move(now.picture), now.starts_shot};
    const auto [first, last] = window->shot();
    for (int c = 0; c < 3; ++c) {
      Quantiles sum = Quantiles::Zero();
      float total = 0;
      for (int offset = first; offset <= last; ++offset) {
        sum += closeness(offset, smoothing) * (*window)[offset].channels[c];
        total += closeness(offset, smoothing);
      }
      sum /= total;
      std::array<float, 512> moves{};
      for (int k = 0; k < 512; ++k) moves[k] = displacement(now.channels[c], sum, (k + 0.5F) / 512);
      glimpse.main[c] = glimpse.companion[c].unaryExpr([&](float value) {
        return value + moves[static_cast<int>(std::clamp(value * 512, 0.0F, 511.0F))];
      });
    }
    return glimpse;
  };
}

}  // namespace ot::video
