#include "intrinsic/job.hpp"

#include "intrinsic/stroke_file.hpp"
#include "ot/io/output.hpp"
#include "ot/video/cuts.hpp"
#include "ot/video/grade.hpp"
#include "ot/video/resample.hpp"
#include "viewer/folders.hpp"

namespace ot::demo {
namespace {

namespace fs = std::filesystem;

bool uses(const Splitting& job, Brush brush) {
  return std::ranges::count(job.strokes, brush, &Stroke::brush) > 0;
}

/// The files of one export, which appear together.
class Outputs {
 public:
  Outputs(const Splitting& job, const fs::path& file) : floats_(job.writes_floats) {
    io::ClipOutput output{*job.sources[0], *job.sources[0], job.crf, files_of(job.sources)};
    output.inputs.insert(output.inputs.end(), job.stroke_files.begin(), job.stroke_files.end());
    if (file.empty()) return;
    if (!viewer::names_folder(file)) {
      edited_.emplace(file, output);
      return;
    }
    folders_.create(file);
    const std::string number = output.pictures.clip.frames > 1 ? "_%04d" : "";
    if (job.has_edits()) edited_.emplace(file / ("edited" + number + ".png"), output);
    output.pictures.depth = 16;
    const std::string ending = number + (floats_ ? ".exr" : ".png");
    reflectance_.emplace(file / ("reflectance" + ending), output);
    shading_.emplace(file / ("shading" + ending), output);
  }

  [[nodiscard]] bool wants_edited() const { return edited_.has_value(); }

  void write(const Layers& layers, const VideoFrame& input, const VideoFrame& edited) {
    if (edited_) edited_->write(edited, input);
    if (!shading_) return;
    const Layers stored = floats_ ? layers.linear() : layers.storable();
    reflectance_->write({stored.reflectance, input.alpha});
    shading_->write({{stored.shading, stored.shading, stored.shading}});
  }

  void commit() {
    for (const auto step : {&io::ClipWriter::finish, &io::ClipWriter::commit}) {
      for (auto* writer : {&edited_, &reflectance_, &shading_}) {
        if (*writer) (**writer.*step)();
      }
    }
  }

 private:
  bool floats_;
  io::NewFolders folders_;
  std::optional<io::ClipWriter> edited_;
  std::optional<io::ClipWriter> reflectance_;
  std::optional<io::ClipWriter> shading_;
};

}  // namespace

std::vector<Clip> Splitting::clips() const {
  const Clip& input = sources[0]->clip;
  if (sources.size() < 3) return {input};
  return {input, matched(sources[1]->clip, input), matte_for(input, sources[2]->clip)};
}

bool Splitting::has_edits() const {
  return sources.size() == 3 || softening > 0 || uses(*this, Brush::paint) ||
         uses(*this, Brush::soften);
}

std::vector<std::int64_t> Splitting::write(const fs::path& file, const Progress& progress,
                                           double& file_seconds) const {
  if (io::extension(file) == ".json") {
    io::write_file(file, encode_strokes(strokes));
    return {};
  }
  Outputs outputs(*this, file);
  std::vector<Clip> all = clips();
  std::vector<std::vector<std::int64_t>> cuts;
  for (Clip& clip : all) {
    clip = timed(clip, file_seconds);
    if (cuts.size() < 2) cuts.push_back(find_cuts(clip, progress.part(0, 0)));
  }
  Splitter splitter(options, cuts, 0);
  ClipsReader read(all);
  std::vector<VideoFrame> frames(all.size());
  VideoFrame edited;
  for (double number = 0; read(frames); ++number) {
    if (progress.cancelled()) return {};
    progress.report(std::min(1.0, number / all[0].frames), "Splitting");
    const Layers layers = splitter.next(*this, frames, outputs.wants_edited() ? &edited : nullptr);
    const program::Stopwatch clock;
    outputs.write(layers, frames[0], edited);
    file_seconds += clock.seconds();
  }
  const program::Stopwatch clock;
  outputs.commit();
  file_seconds += clock.seconds();
  return cuts[0];
}

Splitter::Splitter(const IntrinsicOptions& options, std::vector<std::vector<std::int64_t>> cuts,
                   std::int64_t first)
    : solvers_{IntrinsicSolver(options), IntrinsicSolver(options)},
      cuts_(std::move(cuts)),
      number_(first) {}

Layers Splitter::next(const Splitting& job, std::span<const VideoFrame> frames,
                      VideoFrame* edited) {
  std::vector<Stroke> fresh;
  std::ranges::copy_if(job.strokes, std::back_inserter(fresh),
                       [&](const Stroke& stroke) { return stroke.frame == number_; });
  const auto split = [&](std::size_t k) {
    const bool starts_shot = k < cuts_.size() && std::ranges::binary_search(cuts_[k], number_);
    return solvers_[k].next(frames[k].rgb, starts_shot, k == 0 ? fresh : std::span<const Stroke>());
  };
  Layers layers = split(0);
  if (edited != nullptr) {
    Layers changed = layers;
    repaint(changed);
    if (frames.size() == 3) composite(changed, split(1), frames[2].rgb[0]);
    // The soften brush works even with the slider at rest.
    const bool locally = uses(job, Brush::soften);
    soften_shadows(changed, locally && job.softening == 0 ? 0.01 : job.softening, locally);
    *edited = {changed.product(), frames[0].alpha};
  }
  ++number_;
  return layers;
}

}  // namespace ot::demo
