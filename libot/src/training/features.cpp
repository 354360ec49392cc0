#include "ot/training/features.hpp"

#include "ot/core/error.hpp"
#include "training/network.hpp"

namespace ot {
namespace training {
namespace {

/// VGG-19's convolutions up to relu4_3, by their places among its layers.
constexpr std::array vgg_layers{0, 2, 5, 7, 10, 12, 14, 16, 19, 21, 23};
const std::array<std::string, 4> resnet_blocks{"layer1.0", "layer1.1", "layer2.0", "layer2.1"};

std::string vgg_name(int place) {
  return std::string("features.") + std::to_string(place);
}

std::vector<at::Tensor> features_of(const Weights& layers, const at::Tensor& pictures) {
  const auto by_colour = [&](float red, float green, float blue) {
    return at::tensor({red, green, blue}).view({1, 3, 1, 1}).to(pictures.device());
  };
  at::Tensor x = (pictures - by_colour(0.485F, 0.456F, 0.406F)) / by_colour(0.229F, 0.224F, 0.225F);
  if (!layers.contains("conv1.weight")) {
    for (const int place : vgg_layers) {
      if (place == 5 || place == 10 || place == 19) x = at::max_pool2d(x, 2);
      x = convolve(layers, vgg_name(place), x).relu();
    }
    return {x};
  }
  x = at::max_pool2d(convolve(layers, "conv1", x, 2).relu(), 3, 2, 1);
  std::vector<at::Tensor> stages;
  for (const std::string& block : resnet_blocks) {
    const int stride = block == "layer2.0" ? 2 : 1;
    const at::Tensor inner = convolve(layers, block + ".conv1", x, stride).relu();
    if (stride == 2) x = convolve(layers, block + ".downsample.0", x, stride);
    x = (x + convolve(layers, block + ".conv2", inner)).relu();
    if (block.ends_with('1')) stages.push_back(x);
  }
  return stages;
}

Tensors layers_in(const Weights& all, bool is_vgg) {
  Tensors layers;
  const auto keep = [&](const std::string& name, const at::Tensor& weight, const at::Tensor& bias) {
    layers.named[name + ".weight"] = from_torch(weight);
    layers.named[name + ".bias"] = from_torch(bias);
  };
  const auto fold = [&](const std::string& name, const std::string& norm) {
    const at::Tensor gain =
        all.at(norm + ".weight") / (all.at(norm + ".running_var") + 1e-5).sqrt();
    keep(name, all.at(name + ".weight") * gain.view({-1, 1, 1, 1}),
         all.at(norm + ".bias") - gain * all.at(norm + ".running_mean"));
  };
  if (is_vgg) {
    for (const int place : vgg_layers) {
      const std::string name = vgg_name(place);
      keep(name, all.at(name + ".weight"), all.at(name + ".bias"));
    }
    return layers;
  }
  fold("conv1", "bn1");
  fold("layer2.0.downsample.0", "layer2.0.downsample.1");
  for (const std::string& block : resnet_blocks) {
    fold(block + ".conv1", block + ".bn1");
    fold(block + ".conv2", block + ".bn2");
  }
  return layers;
}

}  // namespace

at::Tensor perceptual_distance(const Weights& layers, const at::Tensor& pictures,
                               const at::Tensor& references) {
  const std::vector<at::Tensor> ours = features_of(layers, pictures);
  const std::vector<at::Tensor> theirs = features_of(layers, references.detach());
  at::Tensor sum = at::zeros({}, pictures.options());
  for (std::size_t k = 0; k < ours.size(); ++k)
    sum = sum + (ours[k] - theirs[k]).abs().mean() / (theirs[k].mean() + 1e-6);
  return sum / std::ssize(ours);
}

}  // namespace training

Features::Features(const Tensors& weights) {
  // Other depths have these layers in other places, or more blocks in a stage.
  const bool is_vgg = weights.named.contains("features.34.weight");
  name_ = is_vgg ? "VGG-19" : "ResNet-18";
  const InputError unknown("these are not the weights of VGG-19 or ResNet-18, in 32-bit floats");
  if (weights.named.contains("layer1.2.conv1.weight")) throw InputError(unknown);
  try {
    layers_ = std::make_shared<const Tensors>(
        training::layers_in(training::to_torch(weights, at::kCPU), is_vgg));
    training::features_of(training::to_torch(*layers_, at::kCPU), at::zeros({1, 3, 16, 16}));
  } catch (const std::out_of_range&) {
    throw InputError(unknown);
  } catch (const c10::Error&) {
    throw InputError(unknown);
  }
}

double Features::distance(const Colours& picture, const Colours& reference) const {
  if (picture[0].rows() != reference[0].rows() || picture[0].cols() != reference[0].cols() ||
      std::min(picture[0].rows(), picture[0].cols()) < 16)
    throw InputError("the pictures must have one size, of 16 pixels a side or more");
  return training::perceptual_distance(training::to_torch(*layers_, at::kCPU),
                                       training::to_torch(picture).unsqueeze(0),
                                       training::to_torch(reference).unsqueeze(0))
      .item<double>();
}

}  // namespace ot
