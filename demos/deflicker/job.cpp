#include "deflicker/job.hpp"

#include <fmt/format.h>

#include "ot/video/resample.hpp"

namespace ot::demo {
namespace {

template <class Value>
void put(std::vector<Value>& values, std::size_t index, Value value) {
  if (values.size() <= index) values.resize(index + 1);
  values[index] = std::move(value);
}

}  // namespace

void Deflickering::check() const {
  filter.check();
  const auto stem = [](const Source& source) {
    std::string name = source->clip.name;
    std::erase_if(name, [](unsigned char c) { return std::isdigit(c) != 0; });
    return std::pair{source->clip.frames == 1 ? name : source->clip.name,
                     std::filesystem::path(source->clip.name).parent_path()};
  };
  if (has_pairs() && sources.size() > 2 && sources[0] != sources[1] &&
      std::ranges::count(sources, stem(sources[0]), stem) == std::ssize(sources))
    throw InputError(sources[0]->clip.name +
                     " and the rest look like the frames of one clip; name their folder");
  if (has_pairs() && sources.size() % 2 != 0)
    throw InputError(fmt::format(
        "give an original and a processed clip for each camera, not {} clips", sources.size()));
  if (options.anchor >= cameras())
    throw InputError(
        fmt::format("--anchor is {}, but there are {} cameras", options.anchor + 1, cameras()));
  for (const Source& source : sources) matched(source->clip, sources[0]->clip);
}

DeflickerReport Deflickering::run(const std::vector<Clip>& clips,
                                  const std::function<void(const Deflickered&)>& take,
                                  const DeflickerOptions& with) const {
  if (!filter.words.empty()) return filter_and_deflicker(clips, filter, take, with);
  std::vector<CameraClips> all(cameras());
  for (int k = 0; k < cameras(); ++k) {
    if (has_pairs()) all[k].original = clips[original_of(k)];
    all[k].processed = clips[processed_of(k)];
  }
  return deflicker(all, take, with);
}

DeflickerReport Deflickering::write(const std::filesystem::path& file, const Progress& progress,
                                    double& file_seconds) const {
  const auto open_writer = [&](int camera, const VideoFrame* first) {
    io::ClipOutput output{*sources[processed_of(camera)], *sources[original_of(camera)], crf,
                          files_of(sources)};
    if (!output.timing.encoding) output.timing = output.pictures;
    if (first != nullptr) {
      output.pictures.clip.width = first->width();
      output.pictures.clip.height = first->height();
      output.pictures.has_alpha |= first->alpha.size() > 0;
    }
    return std::make_unique<io::ClipWriter>(
        output_name(file, cameras() > 1 ? std::to_string(camera + 1) : ""), output);
  };
  // A filter decides the size, and may run for hours, so its output is only tried first.
  if (!file.empty() && !filter.words.empty()) open_writer(0, nullptr);

  std::vector<Clip> clips(sources.size());
  std::ranges::transform(sources, clips.begin(),
                         [&](const Source& source) { return timed(source->clip, file_seconds); });
  DeflickerOptions with = options;
  with.progress = progress;
  std::vector<std::unique_ptr<io::ClipWriter>> writers(file.empty() ? 0 : cameras());
  DeflickerReport report = run(
      clips,
      [&](const Deflickered& done) {
        if (writers.empty()) return;
        const program::Stopwatch clock;
        std::unique_ptr<io::ClipWriter>& writer = writers[done.camera];
        if (!writer) writer = open_writer(done.camera, &done.result);
        writer->write(done.result,
                      sources[original_of(done.camera)]->encoding ? done.result : done.processed);
        file_seconds += clock.seconds();
      },
      with);
  if (report.status != Status::converged) return report;
  const program::Stopwatch clock;
  for (const auto& writer : writers) writer->finish();
  for (const auto& writer : writers) writer->commit();
  file_seconds += clock.seconds();
  return report;
}

Status Previewer::run(const Deflickering& job, std::int64_t from, const Progress& progress,
                      const Publish& publish) {
  const Stretch stretch(job.sources[job.processed_of(0)]->clip, from,
                        job.sources.size() + 2 * job.cameras());
  const std::vector<std::shared_ptr<Reel>> reels = reels_.of(job.sources, stretch);
  // The last result stays up until its frames are replaced.
  if (!last_ || last_->job.sources != job.sources || last_->stretch != stretch) {
    last_.reset();
    DeflickerPreview fresh{job, stretch};
    progress.report(0, "Reading");
    for (const auto& reel : reels) {
      if (!reel->reach(0, progress.stop)) return Status::cancelled;
      fresh.cards.push_back(card_of(*reel->source, *reel->stills[0]));
    }
    for (int k = 0; k < job.cameras(); ++k) {
      const Stills first{reels[job.processed_of(k)]->stills[0]};
      fresh.cameras.push_back({first, first});
    }
    last_ = std::move(fresh);
  }
  DeflickerPreview& now = *last_;
  now.job = job;
  now.report.reset();
  now.cuts.clear();
  publish(std::make_shared<DeflickerPreview>(now));

  DeflickerOptions options = job.options;
  options.progress = progress;
  options.measures_warping = true;
  if (options.reference) *options.reference -= stretch.first;
  if (options.reference && (options.reference < 0 || options.reference >= stretch.count))
    options.reference.reset();
  if (options.lambda)
    *options.lambda *=
        std::pow(1.0 * job.sources[job.processed_of(0)]->clip.width / stretch.width, 2);
  std::vector<Clip> clips(reels.size());
  std::ranges::transform(reels, clips.begin(), [&](const auto& reel) { return reel->clip(); });
  program::Stopwatch since_shown;
  const DeflickerReport report = job.run(
      clips,
      [&](const Deflickered& done) {
        DeflickerPreview::Track& track = now.cameras[done.camera];
        const std::size_t k = done.number;
        put(track.processed, k,
            job.filter.words.empty() ? reels[job.processed_of(done.camera)]->stills[k]
                                     : std::make_shared<const Still>(done.processed));
        put(track.results, k, std::make_shared<const Still>(done.result));
        if (job.has_pairs() || !job.filter.words.empty())
          put(track.brightness[0], k, reels[job.original_of(done.camera)]->stills[k]->brightness);
        put(track.brightness[1], k, track.processed[k]->brightness);
        put(track.brightness[2], k, track.results[k]->brightness);
        if (done.starts_shot && k > 0 && done.camera == 0) now.cuts.push_back(static_cast<int>(k));
        if (since_shown.seconds() < 0.25) return;
        since_shown = {};
        publish(std::make_shared<DeflickerPreview>(now));
      },
      options);
  if (report.status != Status::converged) return report.status;
  now.report = report;
  publish(std::make_shared<DeflickerPreview>(now));
  return Status::converged;
}

}  // namespace ot::demo
