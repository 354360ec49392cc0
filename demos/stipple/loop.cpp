#include "stipple/loop.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

#include "stipple/samples.hpp"

namespace ot::demo {
namespace {

constexpr int preview_dots = 2500;
constexpr std::size_t max_pictures = 200;

std::vector<viewer::PictureSource> sources(const program::Paths& files) {
  if (files.size() > max_pictures) {
    throw InputError(
        fmt::format("{} pictures are past the limit of {}", files.size(), max_pictures));
  }
  if (!files.empty()) return {files.begin(), files.end()};
  std::vector<viewer::PictureSource> samples{{{}, "Ring", draw_ring}, {{}, "Balls", draw_balls}};
  if (const auto photo = viewer::find_sample("astronaut.png"))
    samples.emplace_back(*photo, "Eileen Collins (NASA)");
  return samples;
}

}  // namespace

bool LoopBuilder::has_stipples_for(const StippleOptions& options) const {
  const StippleOptions& last = last_settings_.options;
  return last_ && last.count == options.count && last.iterations == options.iterations &&
         last.spacing == options.spacing && last.tone == options.tone && last.seed == options.seed;
}

std::shared_ptr<const Loop> LoopBuilder::compute(const Pictures& pictures,
                                                 const LoopSettings& settings,
                                                 const Progress& progress) const {
  const std::size_t count = pictures.size();
  const std::vector<Progress> stippling = progress.part(0, 0.25).split(count);
  auto loop = std::make_shared<Loop>(Loop{.dark_paper = settings.options.tone.invert});
  // Where each picture's stipple is in the last loop, if it still holds.
  std::vector<std::optional<std::size_t>> kept(count);
  for (std::size_t k = 0; k < count; ++k) {
    const viewer::Picture& picture = *pictures[k];
    const auto found = std::ranges::find(last_pictures_, pictures[k]);
    if (found != last_pictures_.end() && has_stipples_for(settings.options))
      kept[k] = found - last_pictures_.begin();
    StippleOptions options = settings.options;
    options.progress = stippling[k];
    const Stipple& dots = loop->stipples.emplace_back(
        kept[k] ? last_->stipples[*kept[k]] : program::about_file(picture.name(), [&] {
          return stipple(picture.content, options);
        }));
    if (dots.status == Status::cancelled) return nullptr;
    if (dots.status != Status::converged)
      throw InputError(picture.name() +
                       ": its ink could not be shared equally; try --spacing voronoi");
    loop->cards.push_back(picture.card);
    loop->sheet = glm::max(loop->sheet, glm::vec2(dots.width, dots.height) + 0.06F);
  }
  if (count == 1) return loop;

  // Much of a solve is serial, so the steps are solved side by side.
  const std::size_t solves = count == 2 ? 1 : count;
  const std::vector<Progress> shares = progress.part(0.25, 1).split(solves);
  loop->optimal.resize(solves);
  tbb::parallel_for(std::size_t{0}, solves, [&](std::size_t k) {
    const std::size_t next = (k + 1) % count;
    const bool known = kept[k] && !last_->optimal.empty() && settings.cost == last_settings_.cost &&
                       kept[next] == (*kept[k] + 1) % last_pictures_.size();
    loop->optimal[k] =
        known ? last_->optimal[*kept[k]]
              : match_optimally(loop->stipples[k], loop->stipples[next], settings.cost, shares[k]);
  });
  if (progress.cancelled()) return nullptr;
  if (count == 2) loop->optimal.push_back(reversed(loop->optimal[0]));
  for (std::size_t k = 0; k < count; ++k) {
    loop->random.push_back(match_randomly(loop->stipples[k], loop->stipples[(k + 1) % count],
                                          settings.cost, settings.options.seed + k));
  }
  return loop;
}

Status LoopBuilder::build(const LoopSettings& settings, viewer::JobContext& context,
                          const Publish& publish) {
  const Pictures pictures = cache_.load(sources(settings.files), context);
  if (context.progress.cancelled()) return Status::cancelled;

  const bool only_rematching = pictures == last_pictures_ && has_stipples_for(settings.options);
  if (settings.wants_preview && settings.options.count > 2 * preview_dots && !only_rematching) {
    LoopSettings coarse = settings;
    coarse.options.count = preview_dots;
    if (const auto preview = compute(pictures, coarse, context.progress.part(0, 0)))
      publish(preview);
  }
  const std::shared_ptr<const Loop> loop = compute(pictures, settings, context.progress);
  if (!loop) return Status::cancelled;
  publish(loop);
  last_ = loop;
  last_pictures_ = pictures;
  last_settings_ = settings;
  return Status::converged;
}

}  // namespace ot::demo
