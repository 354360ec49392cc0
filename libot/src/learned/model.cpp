#include "ot/learned/model.hpp"

#include <fmt/format.h>

#include <random>

#include "learned/asset.hpp"
#include "learned/layout.hpp"
#include "ot/core/error.hpp"
#include "ot/io/tensors.hpp"

namespace ot {

std::vector<learned::Layer> learned::layers_of(ModelSize size) {
  const int width = size.width;
  if (width < 16 || width > 256 || width % 16 != 0)
    throw InputError(fmt::format("the width is a multiple of 16 up to 256, not {}", width));
  if (size.blocks < 0 || size.blocks > 32)
    throw InputError(fmt::format("there are 0 to 32 residual blocks, not {}", size.blocks));
  std::vector<Layer> layers{
      {"processed", processed_inputs, width}, {"original", original_inputs, width},
      {"merge", 2 * width, 2 * width},        {"memory", 3 * width, 4 * width},
      {"enlarge", 3 * width, 4 * width, 2},   {"output", 2 * width, 4 * outputs, 2}};
  for (int k = 0; k < 2 * size.blocks; ++k)
    layers.push_back({block_name(k / 2, k % 2), 2 * width, 2 * width});
  return layers;
}

namespace {

const std::map<std::string, std::string> format{{"format", "libot consistency"}, {"version", "1"}};

std::map<std::string, std::vector<std::int64_t>> shapes_of(ModelSize size) {
  std::map<std::string, std::vector<std::int64_t>> shapes;
  for (const auto& [name, in, out, side] : learned::layers_of(size)) {
    shapes[name + ".weight"] = {out, in, side, side};
    shapes[name + ".bias"] = {out};
  }
  return shapes;
}

}  // namespace

ConsistencyModel::ConsistencyModel(ModelSize size, std::uint32_t seed)
    : size_(size), weights_{{}, format} {
  std::mt19937 random(seed);
  for (const auto& [name, shape] : shapes_of(size)) {
    const std::int64_t terms = shape.size() == 1 ? 1 : shape[1] * shape[2] * shape[3];
    Tensor& tensor = weights_.named[name] = {shape, std::vector<float>(shape[0] * terms)};
    if (shape.size() == 1) continue;
    // He's rule, and less where a layer adds to something.
    const bool adds = name.starts_with("output") || name.ends_with("second.weight");
    const float most = std::sqrt(6.0F / terms) * (adds ? 0.1F : 1);
    for (float& value : tensor.values) value = most * (static_cast<float>(random()) * 0x1p-31F - 1);
  }
}

ConsistencyModel::ConsistencyModel(const Tensors& stored) : weights_{{}, format} {
  std::map<std::string, std::string> notes = stored.notes;
  if (notes["format"] != format.at("format")) throw InputError("it is not a consistency model");
  if (notes["version"] != format.at("version"))
    throw InputError("it is a model of another version; a newer libot may read it");
  const auto tensor = [&](const std::string& name) -> const Tensor& {
    if (!stored.named.contains(name)) throw InputError("the model lacks the tensor " + name);
    return stored.named.at(name);
  };
  size_ = {static_cast<int>(tensor("processed.bias").values.size()), 0};
  while (stored.named.contains(learned::block_name(size_.blocks, 0) + ".weight")) ++size_.blocks;
  for (const auto& [name, shape] : shapes_of(size_)) {
    if (tensor(name).shape != shape)
      throw InputError(fmt::format("the model's tensor {} has the wrong shape", name));
    weights_.named[name] = tensor(name);
  }
}

const ConsistencyModel& slim_model() {
  static const ConsistencyModel model(io::decode_tensors(learned::asset("slim.safetensors")));
  return model;
}

}  // namespace ot
