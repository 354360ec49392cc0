#include "ot/video/grade.hpp"
#include "ot/video/resample.hpp"
#include "video/glimpses.hpp"

namespace ot {
namespace {

/// 1, but for transparent pixels and for rows and columns that are black from end to end.
Plane counted(const video::Glimpse& glimpse) {
  const Plane grey = luma(glimpse.main);
  const Eigen::VectorXf rows = (grey.rowwise().maxCoeff() > 0.02F).cast<float>();
  const Eigen::RowVectorXf columns = (grey.colwise().maxCoeff() > 0.02F).cast<float>();
  Plane weights = (rows * columns).array();
  if (glimpse.alpha.size() > 0) weights *= glimpse.alpha;
  return weights + 1e-6F;
}

}  // namespace

Clip matte_for(const Clip& clip, const Clip& matte) {
  Clip whole = matte;
  if (matte.frames == 1) whole.frames = clip.frames;
  whole.open = [open = matte.open, repeats = matte.frames == 1, frames = whole.frames] {
    return [=, read = open(), last = VideoFrame(),
            given = std::int64_t{0}](VideoFrame& frame) mutable {
      if (repeats && given == frames) return false;
      if (!repeats || given == 0) {
        if (!read(last)) return false;
        const bool by_alpha = last.alpha.size() > 0 && last.alpha.minCoeff() < 1;
        last.rgb.fill((by_alpha ? last.alpha : luma(last.rgb)).max(0).min(1));
      }
      ++given;
      frame.rgb = last.rgb;
      frame.alpha.resize(0, 0);
      return true;
    };
  };
  return matched(whole, clip);
}

ClipTones measure_tones(const Clip& clip, const Clip* matte, const Progress& progress) {
  ClipTones tones;
  tones.segments.resize(matte != nullptr ? 2 : 1);
  const video::Glimpses next = video::glimpses_of(clip, matte, progress.stop);
  Plane scene;
  std::int64_t since = 0;
  for (std::int64_t number = 0; const std::optional<video::Glimpse> glimpse = next(); ++number) {
    progress.report(std::min(1.0, 1.0 * number / clip.frames), "Measuring colours");
    const Plane weights = counted(*glimpse);
    for (std::size_t segment = 0; segment < tones.segments.size(); ++segment) {
      const Plane& inside = glimpse->companion[0];
      // A segment that is out of sight takes after the whole picture.
      tones.segments[segment].emplace_back(glimpse->main, matte == nullptr ? weights
                                                          : segment == 0
                                                              ? Plane(weights * (1.0001F - inside))
                                                              : Plane(weights * (inside + 1e-4F)));
    }
    if (glimpse->starts_shot && number > 0) tones.cuts.push_back(number);
    const Plane grey = resized(luma(glimpse->main), 48, 32);
    if (glimpse->starts_shot || ((grey - scene).abs() > 0.03F).cast<float>().mean() > 0.06F) {
      scene = grey;
      since = number;
    }
    tones.still_since.push_back(since);
  }
  return progress.cancelled() ? ClipTones{Status::cancelled} : tones;
}

}  // namespace ot
