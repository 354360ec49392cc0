#pragma once

// The definition of the consistency network, and of the features that judge it.

#include <ATen/core/ivalue.h>
// In any other order, Clang cannot compile LibTorch 1.13 as C++20.
#include <ATen/ATen.h>

#include <span>

#include "ot/training/trainer.hpp"

namespace ot::training {

using Weights = std::map<std::string, at::Tensor>;

/// Throws InputError if it is not there.
at::Device device_for(TorchDevice device);

Weights to_torch(const Tensors& tensors, at::Device device);
Tensor from_torch(const at::Tensor& tensor);
/// Channels, rows and columns.
at::Tensor to_torch(std::span<const Plane> planes);

/// With the padding that keeps the size, if the side is odd.
at::Tensor convolve(const Weights& weights, const std::string& name, const at::Tensor& input,
                    int stride = 1);

/// exp(−α × the squared length of each pixel's difference).
at::Tensor likeness(const at::Tensor& difference);

/// The network as it goes through a shot. Frames have the axes batch, colour, row and column, and
/// sides that are multiples of `learned::cell`.
class Recurrence {
 public:
  explicit Recurrence(const Weights& weights) : weights_(&weights) {}

  /// The first frame stays as it is.
  at::Tensor next(const at::Tensor& original, const at::Tensor& processed);

 private:
  at::Tensor residual(const at::Tensor& original, const at::Tensor& processed);
  at::Tensor remember(const at::Tensor& code);

  const Weights* weights_;
  at::Tensor original_;
  at::Tensor result_;
  at::Tensor hidden_;
  at::Tensor cells_;
};

/// Of two batches, through `Features::layers`. Only `pictures` get a gradient.
at::Tensor perceptual_distance(const Weights& layers, const at::Tensor& pictures,
                               const at::Tensor& references);

}  // namespace ot::training
