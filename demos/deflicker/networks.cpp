#include "deflicker/networks.hpp"

#include "ot/io/tensors.hpp"
#include "ot/training/trainer.hpp"
#include "program/command.hpp"

namespace ot::demo {

void NetworkSettings::declare(program::Parameters& table, const std::function<bool()>& is_used) {
  table
      .file("--model", model,
            "For the learned method: a model from ot-consistency train. By default, the slim one "
            "that is built in.")
      .is_for("--method learned", is_used);
  table
      .choice("--device", "", place,
              {{Place::automatic, "auto", ""}, {Place::cpu, "cpu", ""}, {Place::gpu, "gpu", ""}},
              "Where the learned method runs. A GPU needs a build with a LibTorch that has CUDA. "
              "The other methods run on the CPU.")
      .is_for("--method learned", [this, is_used] { return is_used() || place != Place::gpu; });
}

Network NetworkSettings::load() const {
  const auto read = [&] {
    const Tensors stored = io::read_tensors(model);
    return program::about_file(model, [&] { return ConsistencyModel(stored); });
  };
  const ConsistencyModel chosen = model.empty() ? slim_model() : read();
  if constexpr (OT_HAS_CUDA) {
    if (place == Place::gpu || (place == Place::automatic && has_cuda()))
      return torch_network(chosen, TorchDevice::cuda);
  }
  if (place != Place::gpu) return fused_network(chosen);
  throw InputError("--device gpu needs a build with OT_WITH_TORCH and a LibTorch that has CUDA");
}

}  // namespace ot::demo
