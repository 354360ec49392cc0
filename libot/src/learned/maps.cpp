#include "learned/maps.hpp"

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

}  // namespace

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
      memory(kernel_of(model, "memory", {2 * width, width})),
      enlarge{kernel_of(model, "enlarge", {2 * width, width}, 0),
              kernel_of(model, "enlarge", {2 * width, width}, 1)},
      output(kernel_of(model, "output", {width, width})) {
  for (int k = 0; k < 2 * model.size().blocks; ++k)
    blocks.push_back(kernel_of(model, block_name(k / 2, k % 2), {2 * width}));
}

}  // namespace ot::learned
