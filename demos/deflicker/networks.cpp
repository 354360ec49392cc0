#include "deflicker/networks.hpp"

#include "ot/io/tensors.hpp"
#include "ot/training/trainer.hpp"
#include "program/command.hpp"

namespace ot::demo {

void NetworkSettings::declare(program::Parameters& table) {
  table.file("--model", model,
             "For the learned method: a model from ot-consistency train. By default, the slim one "
             "that is built in.");
  table.choice("--device", "", on_cuda, {{false, "cpu", ""}, {true, "gpu", ""}},
               "Where the learned method runs. A GPU needs a build with a LibTorch that has CUDA.");
}

Network NetworkSettings::load() const {
  const auto read = [&] {
    const Tensors stored = io::read_tensors(model);
    return program::about_file(model, [&] { return ConsistencyModel(stored); });
  };
  const ConsistencyModel chosen = model.empty() ? slim_model() : read();
  if (!on_cuda) return fused_network(chosen);
  if constexpr (OT_HAS_CUDA) return torch_network(chosen, TorchDevice::cuda);
  throw InputError("--device gpu needs a build with OT_WITH_TORCH and a LibTorch that has CUDA");
}

}  // namespace ot::demo
