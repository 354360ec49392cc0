#pragma once

// Trains and runs the consistency network on LibTorch. Link ot::training. Bad input throws
// InputError.

#include "ot/learned/model.hpp"
#include "ot/training/features.hpp"
#include "ot/training/pairs.hpp"

namespace ot {

enum class TorchDevice { cpu, cuda };

bool has_cuda();
void set_torch_threads(int count);

/// For `DeflickerOptions::network`: runs the model as training defines it.
Network torch_network(const ConsistencyModel& model, TorchDevice device);

struct TrainingOptions {
  ModelSize size;
  int steps = 9000;  ///< The learning rate falls to nearly nothing over these.
  int batch = 4;
  int crop = 64;  ///< The side of a frame in training: a multiple of 8, no more than the snippets'.
  double rate = 7e-4;     ///< Of Adam, at its highest.
  double steadiness = 4;  ///< The weight of the warping losses against the perceptual one.
  std::uint32_t seed = 0;
  TorchDevice device = TorchDevice::cpu;
};

/// Means over pairs that are not trained on, after the network has run on each for 36 frames.
struct ValidationScores {
  double loss = 0;
  double warping_removed = 0;  ///< The share of the squared warping error that the filters added.
  double distance = 0;         ///< Perceptual, from the processed frames.
};

/// Minimises Eq. 4 of Lai et al., with two more terms: the share of the squared warping error that
/// is left, and the pixels' own distance, which holds the colours that features hardly see. What a
/// step does depends only on the options, the snippets and its number, so a resumed run ends as an
/// unbroken one would.
class ConsistencyTrainer {
 public:
  /// A tenth of the snippets, of which there are ten or more, are kept for validation.
  ConsistencyTrainer(std::vector<Snippet> snippets, const Features& features,
                     const TrainingOptions& options);
  ~ConsistencyTrainer();

  /// Returns the batch's loss.
  double step();
  [[nodiscard]] int steps_done() const;
  [[nodiscard]] ValidationScores validate() const;

  [[nodiscard]] ConsistencyModel model() const;
  /// The model, with the optimiser's state. It can be read as a model too.
  [[nodiscard]] Tensors checkpoint() const;
  void resume(const Tensors& checkpoint);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ot
