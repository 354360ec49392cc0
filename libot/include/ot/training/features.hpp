#pragma once

// Perceptual distance, on LibTorch. Link ot::training.

#include <memory>

#include "ot/core/clip.hpp"
#include "ot/core/tensors.hpp"

namespace ot {

/// The first layers of a pretrained classifier.
class Features {
 public:
  /// From the weights of VGG-19, of which it takes relu4_3, or of ResNet-18, of which it takes the
  /// first two stages. They are named as in timm and torchvision. Throws InputError on others.
  explicit Features(const Tensors& weights);

  /// "VGG-19" or "ResNet-18".
  [[nodiscard]] const std::string& name() const { return name_; }

  /// The mean absolute difference of the pictures' features, over the mean size of the reference's.
  /// They have one size, of 16 pixels a side or more.
  [[nodiscard]] double distance(const Colours& picture, const Colours& reference) const;

  /// Convolutions, with any batch normalisation folded in.
  [[nodiscard]] const Tensors& layers() const { return *layers_; }

 private:
  std::string name_;
  std::shared_ptr<const Tensors> layers_;
};

}  // namespace ot
