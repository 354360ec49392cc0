#pragma once

// The recurrent network of Lai et al., which steadies a clip without optical flow. Running it needs
// no LibTorch. Link ot::learned.

#include "ot/core/tensors.hpp"
#include "ot/video/deflicker.hpp"

namespace ot {

struct ModelSize {
  int width = 16;  ///< Channels at half size: a multiple of 16, up to 256.
  int blocks = 2;  ///< Residual blocks, up to 32.
};

class ConsistencyModel {
 public:
  /// Untrained. Throws InputError on a size out of range.
  ConsistencyModel(ModelSize size, std::uint32_t seed);
  /// Keeps the network's own tensors. Throws InputError if they are not those of such a model.
  explicit ConsistencyModel(const Tensors& stored);

  [[nodiscard]] ModelSize size() const { return size_; }
  [[nodiscard]] const Tensors& weights() const { return weights_; }

 private:
  ModelSize size_;
  Tensors weights_;
};

/// The trained model that comes with the library.
const ConsistencyModel& slim_model();

/// For `DeflickerOptions::network`: runs the model on the processor.
Network fused_network(const ConsistencyModel& model);

}  // namespace ot
