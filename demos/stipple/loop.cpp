#include "stipple/loop.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

#include "ot/io/image.hpp"
#include "stipple/samples.hpp"

namespace ot::demo {
namespace {

/// Pictures are read at this size at most, which is four pixels to the spacing of the most dots.
constexpr int max_side = 2048;
constexpr int preview_dots = 2500;
constexpr std::size_t max_pictures = 200;

}  // namespace

LoopBuilder::Pictures LoopBuilder::load(const program::Paths& files,
                                        const Progress& progress) const {
  if (files.size() > max_pictures) {
    throw InputError(
        fmt::format("{} pictures are past the limit of {}", files.size(), max_pictures));
  }
  Pictures pictures;
  const auto add = [&](const std::string& name, const std::string& label, const auto& read) {
    std::error_code error;
    const auto modified = std::filesystem::last_write_time(name, error);
    const auto same = [&](const auto& picture) {
      return picture->name == name && picture->modified == modified;
    };
    if (const auto kept = std::ranges::find_if(loaded_, same); kept != loaded_.end()) {
      pictures.push_back(*kept);
      return;
    }
    Image image = read();
    viewer::Card card{label, std::make_shared<Image>(io::reduce_image(image, 128))};
    pictures.push_back(
        std::make_shared<Picture>(Picture{name, std::move(card), std::move(image), modified}));
  };
  for (const std::filesystem::path& file : files) {
    if (progress.cancelled()) break;
    progress.report(0, "Reading " + file.filename().string());
    add(file, file.filename(), [&] { return io::read_image(file, max_side); });
  }
  if (files.empty()) {
    add("the ring", "Ring", draw_ring);
    add("the balls", "Balls", draw_balls);
    if (const auto photo = viewer::find_sample("astronaut.png")) {
      add(*photo, "Eileen Collins (NASA)", [&] { return io::read_image(*photo); });
    }
  }
  return pictures;
}

bool LoopBuilder::has_stipples_for(const StippleOptions& options) const {
  const StippleOptions& last = last_settings_.options;
  return last_ && last.count == options.count && last.iterations == options.iterations &&
         last.tone == options.tone && last.seed == options.seed;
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
    const Picture& picture = *pictures[k];
    const auto found = std::ranges::find(last_pictures_, pictures[k]);
    if (found != last_pictures_.end() && has_stipples_for(settings.options))
      kept[k] = found - last_pictures_.begin();
    StippleOptions options = settings.options;
    options.progress = stippling[k];
    const Stipple& dots = loop->stipples.emplace_back(
        kept[k] ? last_->stipples[*kept[k]] : program::about_file(picture.name, [&] {
          return stipple(picture.image, options);
        }));
    if (dots.status != Status::converged) return nullptr;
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
  const program::Stopwatch reading;
  const Pictures pictures = load(settings.files, context.progress);
  context.file_seconds += reading.seconds();
  if (context.progress.cancelled()) return Status::cancelled;
  loaded_ = pictures;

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
