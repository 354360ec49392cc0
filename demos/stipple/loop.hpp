#pragma once

#include "ot/graphics/stipple_motion.hpp"
#include "viewer/file_cache.hpp"

namespace ot::demo {

/// The stipples of a sequence of pictures, and the ways from each to the next.
struct Loop {
  std::vector<viewer::Card> cards;
  std::vector<Stipple> stipples;
  std::vector<Matching> optimal;  ///< Empty for a single picture, like `random`.
  std::vector<Matching> random;
  glm::vec2 sheet{0};  ///< Holds every picture, with a margin.
  bool dark_paper = false;
};

struct LoopSettings {
  program::Paths files;
  StippleOptions options;
  Cost cost = Cost::sqeuclidean;
  bool wants_preview = false;
};

/// Computes loops, and keeps what the next one can use again: pictures, stipples and matchings.
class LoopBuilder {
 public:
  using Publish = std::function<void(std::shared_ptr<const Loop>)>;

  Status build(const LoopSettings& settings, viewer::JobContext& context, const Publish& publish);

 private:
  using Pictures = viewer::Pictures;

  [[nodiscard]] std::shared_ptr<const Loop> compute(const Pictures& pictures,
                                                    const LoopSettings& settings,
                                                    const Progress& progress) const;
  [[nodiscard]] bool has_stipples_for(const StippleOptions& options) const;

  /// This size gives four pixels to the spacing of the most dots.
  viewer::PictureCache cache_ = viewer::picture_cache(2048);
  /// The last complete loop, and what it was made from.
  std::shared_ptr<const Loop> last_;
  Pictures last_pictures_;
  LoopSettings last_settings_;
};

}  // namespace ot::demo
