#include "training/network.hpp"

#include <ATen/Parallel.h>

#include "learned/layout.hpp"
#include "ot/core/error.hpp"

namespace ot {
namespace training {

using namespace learned;

at::Device device_for(TorchDevice device) {
  if (device == TorchDevice::cpu) return at::kCPU;
  if (!has_cuda())
    throw InputError("there is no CUDA device, or this LibTorch was built without CUDA");
  return at::kCUDA;
}

Weights to_torch(const Tensors& tensors, at::Device device) {
  Weights weights;
  for (const auto& [name, tensor] : tensors.named)
    weights[name] = at::tensor(tensor.values).reshape(tensor.shape).to(device);
  return weights;
}

Tensor from_torch(const at::Tensor& tensor) {
  const at::Tensor plain = tensor.detach().cpu().contiguous();
  const float* first = plain.data_ptr<float>();
  return {plain.sizes().vec(), {first, first + plain.numel()}};
}

at::Tensor to_torch(std::span<const Plane> planes) {
  at::Tensor tensor = at::empty({std::ssize(planes), planes[0].rows(), planes[0].cols()});
  auto* next = tensor.data_ptr<float>();
  for (const Plane& plane : planes) next = std::copy_n(plane.data(), plane.size(), next);
  return tensor;
}

at::Tensor convolve(const Weights& weights, const std::string& name, const at::Tensor& input,
                    int stride) {
  const at::Tensor& kernel = weights.at(name + ".weight");
  return at::conv2d(input, kernel, weights.at(name + ".bias"), stride, kernel.size(3) / 2);
}

at::Tensor likeness(const at::Tensor& difference) {
  return (-alpha * difference.square().sum(1, true)).clamp_min(-30).exp();
}

at::Tensor Recurrence::next(const at::Tensor& original, const at::Tensor& processed) {
  result_ = result_.defined() ? processed + residual(original, processed) : processed;
  original_ = original;
  return result_;
}

at::Tensor Recurrence::remember(const at::Tensor& code) {
  if (!hidden_.defined()) hidden_ = cells_ = at::zeros_like(code.slice(1, 0, code.size(1) / 2));
  const std::vector<at::Tensor> gates =
      convolve(*weights_, "memory", at::cat({code, hidden_}, 1)).chunk(4, 1);
  cells_ = gates[0].sigmoid() * cells_ + gates[1].sigmoid() * gates[2].tanh();
  return hidden_ = gates[3].sigmoid() * cells_.tanh();
}

at::Tensor Recurrence::residual(const at::Tensor& original, const at::Tensor& processed) {
  const Weights& weights = *weights_;
  const auto layer = [&](const std::string& name, at::TensorList inputs, int stride) {
    return at::leaky_relu(convolve(weights, name, at::cat(inputs, 1), stride), leak);
  };
  const auto transposed = [&](const std::string& name, at::TensorList inputs) {
    return at::pixel_shuffle(convolve(weights, name, at::cat(inputs, 1)), 2)
        .slice(2, 1, -1)
        .slice(3, 1, -1);
  };
  const at::Tensor motion = original_ - original;
  const at::Tensor alike = likeness(motion);
  const at::Tensor change = result_ - processed;
  const at::Tensor flicker = alike * change;

  const at::Tensor skip =
      layer("processed", {processed - 0.5, difference_gain * change, difference_gain * flicker}, 2);
  const at::Tensor guide = layer("original", {original - 0.5, difference_gain * motion, alike}, 2);
  at::Tensor code = layer("merge", {skip, guide}, 2);
  for (int k = 0; weights.contains(block_name(k, 0) + ".weight"); ++k)
    code = code + convolve(weights, block_name(k, 1), layer(block_name(k, 0), {code}, 1));
  const at::Tensor half = at::leaky_relu(transposed("enlarge", {code, remember(code)}), leak);
  const at::Tensor raw = transposed("output", {half, skip});
  // Unlike a sigmoid, this has a slope far out, so no gate gets stuck in training.
  const std::vector<at::Tensor> out =
      (0.5 + 0.5 * raw / (1 + raw.abs())).split_with_sizes({3, 1, 1}, 1);

  const at::Tensor cells =
      at::avg_pool2d(at::cat({flicker, flicker.abs().mean(1, true), alike}, 1), cell);
  const at::Tensor sums = at::avg_pool2d(cells, wide_cells, 1, wide_cells / 2);
  const std::vector<at::Tensor> wide =
      at::upsample_bilinear2d(sums.slice(1, 0, 4) / (sums.slice(1, 4) + least_likeness),
                              processed.sizes().slice(2), false)
          .split_with_sizes({3, 1}, 1);
  // Each part is no larger than the change, so no weights can make the feedback grow.
  const at::Tensor around = out[2] * wide[0] + (1 - out[2]) * (2 * out[0] - 1) * wide[1];
  return most_memory * (out[1] * flicker + (1 - out[1] * alike) * around);
}

}  // namespace training

bool has_cuda() {
  return at::hasCUDA();
}

void set_torch_threads(int count) {
  at::set_num_threads(count);
}

Network torch_network(const ConsistencyModel& model, TorchDevice device) {
  const at::Device place = training::device_for(device);
  const auto weights =
      std::make_shared<const training::Weights>(training::to_torch(model.weights(), place));
  return [weights, place] {
    return [weights, place, recurrence = training::Recurrence(*weights)](
               const Colours& original, const Colours& processed, Colours& result) mutable {
      const std::int64_t height = processed[0].rows();
      const std::int64_t width = processed[0].cols();
      const auto padded = [&](const Colours& colours) {
        return at::replication_pad2d(
            training::to_torch(colours).to(place).unsqueeze(0),
            {0, -width & (learned::cell - 1), 0, -height & (learned::cell - 1)});
      };
      const at::Tensor steady = recurrence.next(padded(original), padded(processed))[0];
      for (int c = 0; c < 3; ++c) {
        result[c].resize(height, width);
        at::from_blob(result[c].data(), {height, width})
            .copy_(steady[c].slice(0, 0, height).slice(1, 0, width));
      }
    };
  };
}

}  // namespace ot
