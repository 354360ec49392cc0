#include "learned/maps.hpp"

#include <numeric>

namespace ot::learned {
namespace {

/// `inputs` are the channels of the maps that the layer reads, in turn. With a `row`, it is that
/// half of a transposed convolution.
Kernel kernel_of(const ConsistencyModel& model, const std::string& name,
                 const std::vector<int>& inputs, int row = -1) {
  const Tensor& weight = model.weights().named.at(name + ".weight");
  const Tensor& bias = model.weights().named.at(name + ".bias");
  const auto taps = static_cast<int>(weight.shape[2] * weight.shape[3]);
  std::vector<int> places;
  int first = 0;
  for (const int channels : inputs) {
    for (int k = 0; k < taps * channels; ++k)
      places.push_back((first + k % channels) * taps + k / channels);
    first += channels;
  }
  const auto all = static_cast<int>(weight.shape[0]);
  const auto source = [&](int o) {
    return row < 0 ? o : o % (all / 4) * 4 + 2 * row + o / (all / 4);
  };
  return {row < 0 ? all : all / 2, static_cast<int>(places.size()),
          [&](int o, int k) { return weight.values[source(o) * places.size() + places[k]]; },
          [&](int o) { return bias.values[source(o)]; }};
}

Tiled tiled_of(const ConsistencyModel& model, const std::string& name) {
  constexpr std::array<std::array<float, 3>, tile_parts> shares{
      {{6, 0, 0}, {-4, -4, -4}, {-4, 4, -4}, {1, 2, 4}, {1, -2, 4}, {0, 0, 24}}};
  const Tensor& weight = model.weights().named.at(name + ".weight");
  const Tensor& bias = model.weights().named.at(name + ".bias");
  const auto in = static_cast<int>(weight.shape[1]);
  Tiled parts;
  parts.reserve(tile_parts);
  for (int part = 0; part < tile_parts; ++part) {
    parts.emplace_back(
        static_cast<int>(weight.shape[0]), 3 * in,
        [&](int o, int k) {
          const float* taps = &weight.values[((o * in + k % in) * 3 + k / in) * 3];
          return std::inner_product(taps, taps + 3, shares[part].begin(), 0.0F) / 24;
        },
        // Every pixel of a tile takes the second part once.
        [&](int o) { return part == 1 ? bias.values[o] : 0; });
  }
  return parts;
}

}  // namespace

TiledRows::TiledRows(const Tiled& layer, std::vector<Maps*> inputs, int first)
    : layer_(layer),
      inputs_(std::move(inputs)),
      y_(first),
      tiles_((inputs_[0]->columns + tile_pixels - 1) / tile_pixels),
      channels_(layer[0].terms / 3),
      parts_(3 * tile_parts, tiles_ * channels_),
      products_(tile_parts, tiles_ * layer[0].outputs) {
  split(first - 1);
  split(first);
}

void TiledRows::split(int y) {
  float* parts = &parts_((y + 1) % 3 * tile_parts, 0);
  for (Maps* maps : inputs_) {
    split_tiles(maps->at(y), tiles_, maps->channels, parts, channels_, tiles_ * channels_);
    parts += maps->channels;
  }
}

void TiledRows::next(Finish finish, float* out) {
  split(y_ + 1);
  for (int part = 0; part < tile_parts; ++part) {
    std::array<Run, 3> runs{};
    for (int k = 0; k < 3; ++k)
      runs[k] = {&parts_((y_ + k) % 3 * tile_parts + part, 0), channels_, channels_};
    layer_[part].apply(runs, tiles_, Finish::plain, &products_(part, 0));
  }
  const int channels = layer_[0].outputs;
  join_tiles(products_.data(), inputs_[0]->columns, channels, tiles_ * channels, finish, out);
  ++y_;
}

std::vector<Run> runs_of(std::initializer_list<Maps*> inputs, int y, int side, int stride) {
  std::vector<Run> runs;
  for (Maps* maps : inputs) {
    for (int k = 0; k < side; ++k)
      runs.push_back(
          {maps->at(stride * y + k - 1, -1), side * maps->channels, stride * maps->channels});
  }
  return runs;
}

Kernels::Kernels(const ConsistencyModel& model)
    : width(model.size().width),
      processed(kernel_of(model, "processed", std::vector(processed_inputs, 1))),
      original(kernel_of(model, "original", std::vector(original_inputs, 1))),
      merge(kernel_of(model, "merge", {width, width})),
      memory(tiled_of(model, "memory")),
      enlarge{kernel_of(model, "enlarge", {2 * width, width}, 0),
              kernel_of(model, "enlarge", {2 * width, width}, 1)},
      output(kernel_of(model, "output", {width, width})) {
  for (int k = 0; k < 2 * model.size().blocks; ++k)
    blocks.push_back(tiled_of(model, block_name(k / 2, k % 2)));
}

}  // namespace ot::learned
