#include "intrinsic/preview.hpp"

#include "clips/samples.hpp"
#include "ot/video/cuts.hpp"

namespace ot::demo {
namespace {

constexpr int max_checkpoints = 16;

/// Orange where the reflectance is held constant, and blue where the shading is.
VideoFrame marked(VideoFrame frame, const Plane& marks) {
  constexpr std::array orange{1.0F, 0.6F, 0.2F};
  constexpr std::array blue{0.3F, 0.55F, 1.0F};
  for (int c = 0; c < 3; ++c)
    frame.rgb[c] += 0.45F * (marks.max(0) * (orange[c] - frame.rgb[c]) -
                             marks.min(0) * (blue[c] - frame.rgb[c]));
  return frame;
}

}  // namespace

int LayersPreviewer::forget(const Splitting& job, const Stretch& stretch) {
  if (!now_ || now_->job.sources != job.sources || now_->stretch != stretch) {
    now_.reset();
    cuts_.reset();
    checkpoints_.clear();
    sources_ = {job.sources[0]};
    const std::vector<Clip> clips = job.clips();
    for (std::size_t k = 1; k < clips.size(); ++k) sources_.push_back(source_of(clips[k]));
    reels_ = kept_reels_.of(sources_, stretch);
    now_.emplace(
        LayersPreview{job, stretch, {}, std::vector<LayersPreview::Moment>(stretch.count)});
    return 0;
  }
  const Splitting& old = now_->job;
  std::int64_t first = stretch.first + stretch.count;
  const auto [gone, added] = std::ranges::mismatch(old.strokes, job.strokes);
  for (const auto& changed :
       {std::span(gone, old.strokes.end()), std::span(added, job.strokes.end())}) {
    for (const Stroke& stroke : changed) first = std::min(first, stroke.frame);
  }
  const auto softens = [](const Splitting& either) {
    return std::ranges::count(either.strokes, Brush::soften, &Stroke::brush) > 0;
  };
  if (old.options != job.options || old.softening != job.softening ||
      (job.softening > 0 && softens(old) != softens(job)))
    first = -1;
  checkpoints_.erase(checkpoints_.upper_bound(static_cast<int>(first - stretch.first)),
                     checkpoints_.end());
  now_->job = job;
  return static_cast<int>(std::max<std::int64_t>(first - stretch.first, 0));
}

bool LayersPreviewer::step(Splitter& splitter, int index) {
  std::vector<VideoFrame> frames;
  for (const auto& reel : reels_) {
    if (!reel->reach(index, {})) return false;
    frames.push_back(reel->stills[index]->frame());
  }
  const std::shared_ptr<const Still>& input = reels_[0]->stills[index];
  VideoFrame edited;
  const Layers layers = splitter.next(now_->job, frames, now_->job.has_edits() ? &edited : nullptr);
  const Layers stored = layers.storable();
  now_->moments[index] = {
      layers.marks.size() > 0 ? std::make_shared<Still>(marked(frames[0], layers.marks)) : input,
      std::make_shared<Still>(VideoFrame{stored.reflectance, frames[0].alpha}),
      std::make_shared<Still>(VideoFrame{{stored.shading, stored.shading, stored.shading}}),
      edited.width() > 0 ? std::make_shared<Still>(edited) : input};
  return true;
}

Status LayersPreviewer::run(const Splitting& job, std::int64_t from, int shown,
                            const Progress& progress, const Publish& publish) {
  const Stretch stretch(job.sources[0]->clip, from, job.clips().size() + 4);
  const int changed = forget(job, stretch);
  shown = std::min(shown, stretch.count - 1);
  progress.report(0, "Reading");
  for (const auto& reel : reels_) {
    if (!reel->reach(0, progress.stop)) return Status::cancelled;
  }
  if (now_->cards.empty()) {
    for (std::size_t k = 0; k < job.sources.size(); ++k)
      now_->cards.push_back(
          card_of(*job.sources[k], *reels_[k < reels_.size() ? k : 0]->stills[0]));
  }
  const auto show = [&] { publish(std::make_shared<LayersPreview>(*now_)); };
  const int start = checkpoints_.empty() ? 0 : checkpoints_.rbegin()->first;
  // A frame that cannot be reached at once is first shown on its own.
  for (const int index : {0, shown}) {
    if (now_->moments[index][0] && (index != shown || index < changed || index == start)) continue;
    if (Splitter alone(job.options, {}, stretch.first + index); step(alone, index)) show();
    if (stretch.count == 1) return Status::converged;
  }
  if (!cuts_) {
    std::vector<std::vector<std::int64_t>> cuts(std::min<std::size_t>(reels_.size(), 2));
    for (std::size_t k = 0; k < cuts.size(); ++k)
      cuts[k] = find_cuts(reels_[k]->clip(), progress.part(0, 0));
    if (progress.cancelled()) return Status::cancelled;
    now_->cuts.assign(cuts[0].begin(), cuts[0].end());
    for (auto& list : cuts) {
      for (std::int64_t& cut : list) cut += stretch.first;
    }
    cuts_ = std::move(cuts);
  }

  Splitter splitter = checkpoints_.empty() ? Splitter(job.options, *cuts_, stretch.first)
                                           : checkpoints_.rbegin()->second;
  const int spacing = 1 + stretch.count / max_checkpoints;
  std::erase_if(checkpoints_, [&](const auto& entry) {
    return entry.first % spacing != 0 && entry.first != shown && entry.first != start;
  });
  program::Stopwatch since_shown;
  for (int index = start; index < stretch.count; ++index) {
    if (index % spacing == 0 || index == shown) checkpoints_.insert_or_assign(index, splitter);
    if (progress.cancelled()) return Status::cancelled;
    progress.report(1.0 * index / stretch.count, "Splitting");
    if (!step(splitter, index)) break;
    if (index != shown && since_shown.seconds() < 0.25) continue;
    since_shown = {};
    show();
  }
  show();
  return Status::converged;
}

}  // namespace ot::demo
