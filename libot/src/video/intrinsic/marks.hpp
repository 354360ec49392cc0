#pragma once

#include <memory>
#include <unordered_set>

#include "ot/video/flow.hpp"
#include "ot/video/intrinsic.hpp"
#include "video/intrinsic/logs.hpp"

namespace ot::video {

/// The strokes that act on a frame, wherever they have moved.
class Marks {
 public:
  /// To the next frame, whose flow leads to this one. Strokes on a layer end after `reach` frames.
  void advance(const Flow& flow, int reach);
  /// Takes in new strokes, and fills in the marks and the edits of `layers`.
  void apply(std::span<const Stroke> fresh, const Logs& logs, bool spreads, Layers& layers);

 private:
  using Hashes = std::unordered_set<std::uint64_t>;
  struct Live {
    Stroke stroke;
    int age = 0;
    std::shared_ptr<const Hashes> patches;  ///< Of those like the ones that it was drawn over.
  };

  std::vector<Live> live_;
};

}  // namespace ot::video
