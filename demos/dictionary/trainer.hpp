#pragma once

#include "dictionary/state.hpp"
#include "ot/dictionary/linear.hpp"

namespace ot::demo {

struct TrainingSettings {
  CorpusOptions corpus;
  Model model;
  int atoms = 4;
  bool balanced = false;  ///< If not, and the model has no reach, both ways are tried.
  bool learns = true;
  double tolerance = DictionaryOptions{}.tolerance;
  int max_steps = DictionaryOptions{}.max_steps;
  std::filesystem::path from;
  std::filesystem::path checkpoint;
  bool watched = false;
  Device device;
};

struct Baseline {
  const char* key;
  const char* label;
  LinearModel model;
  double psnr;
};

/// How the learning stands.
struct Snapshot {
  std::shared_ptr<const Corpus> corpus;
  std::shared_ptr<const std::vector<Baseline>> baselines;
  State state;
  Matrix reconstructions;
  double psnr = 0;
};

/// Learns in the background. A job for the same inputs and model goes on from the last one.
class Trainer {
 public:
  using Publish = std::function<void(const std::shared_ptr<const Snapshot>&)>;

  Status run(const TrainingSettings& settings, viewer::JobContext& context, const Publish& publish);

 private:
  void start_afresh(const TrainingSettings& settings, viewer::JobContext& context);

  std::optional<TrainingSettings> last_;
  Snapshot now_;
};

/// Writes every file of the folder, or none.
void write_folder(const std::filesystem::path& folder, const Snapshot& snapshot,
                  const program::Paths& inputs);

}  // namespace ot::demo
