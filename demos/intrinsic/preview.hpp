#pragma once

#include <map>

#include "clips/reel.hpp"
#include "intrinsic/job.hpp"

namespace ot::demo {

/// What the window shows.
struct LayersPreview {
  /// The input with its marks, the reflectance, the shading, and the edited picture.
  using Moment = std::array<std::shared_ptr<const Still>, 4>;

  Splitting job;
  Stretch stretch;
  std::vector<viewer::Card> cards;
  std::vector<Moment>
      moments;  ///< By frame. Those that are not yet known are empty, but never the first.
  std::vector<int> cuts;
};

/// Makes previews. Each starts from the last frame that the changes since the last one leave alone.
class LayersPreviewer {
 public:
  using Publish = std::function<void(std::shared_ptr<const LayersPreview>)>;

  /// `shown` is the frame in the window, which comes first.
  Status run(const Splitting& job, std::int64_t from, int shown, const Progress& progress,
             const Publish& publish);

 private:
  /// Drops what `job` outdates. Returns the first frame that it changes.
  int forget(const Splitting& job, const Stretch& stretch);
  /// False if the clips have ended.
  bool step(Splitter& splitter, int index);

  std::vector<Source> sources_;  ///< As `Splitting::clips` gives them.
  Reels kept_reels_;
  std::vector<std::shared_ptr<Reel>> reels_;
  std::optional<LayersPreview> now_;
  std::optional<std::vector<std::vector<std::int64_t>>> cuts_;
  std::map<int, Splitter> checkpoints_;  ///< Each is about to split that frame.
};

}  // namespace ot::demo
