#include "grade/job.hpp"

#include "clips/samples.hpp"
#include "ot/io/output.hpp"
#include "ot/video/resample.hpp"

namespace ot::demo {
namespace {

namespace fs = std::filesystem;

program::Paths inputs_of(const Grading& job) {
  return files_of(std::array{job.input, job.model, job.matte, job.model_matte});
}

io::ClipWriter open_writer(const Grading& job, const fs::path& file) {
  return {output_name(file), {*job.input, *job.input, job.crf, inputs_of(job)}};
}

void write_cubes(const Grading& job, const VideoGrade& grade, const fs::path& file) {
  const std::size_t shots = grade.cuts().size() + 1;
  std::deque<io::OutputFile> files;
  for (std::size_t shot = 0; shot < shots; ++shot) {
    for (int segment = 0; segment < (job.matte ? 2 : 1); ++segment) {
      fs::path name = output_name(file, shots > 1 ? std::to_string(shot + 1) : "");
      if (job.matte) name = output_name(name, segment == 0 ? "background" : "foreground");
      io::check_output(name, inputs_of(job));
      files.emplace_back(name).write(to_cube(grade.shot_lut(shot, segment).weakened(job.strength)));
      files.back().close();
    }
  }
  for (io::OutputFile& each : files) each.commit();
}

/// The frames of these rising numbers, reduced. Fewer after a stop.
Stills pick_frames(const Clip& clip, std::span<const std::int64_t> numbers,
                   const std::stop_token& stop) {
  const Stretch size(clip, 0, 1);
  const FrameReader read = clip.open();
  Stills stills;
  VideoFrame frame;
  for (std::int64_t number = 0;
       stills.size() < numbers.size() && !stop.stop_requested() && read(frame); ++number) {
    if (number == numbers[stills.size()])
      stills.push_back(
          std::make_shared<Still>(VideoFrame{resized(frame.rgb, size.width, size.height)}));
  }
  return stills;
}

ClipTones tones_of(const Still& still) {
  return measure_tones(make_clip("", 1, [&](std::int64_t) { return still.frame(); }));
}

}  // namespace

void Grading::check(const fs::path& file) const {
  if (!model) throw InputError("give a clip, and a model whose look it is to take (see --help)");
  if (!file.empty() && io::extension(file) != ".cube") open_writer(*this, file);
}

void Grading::write(const VideoGrade& grade, const fs::path& file, const Progress& progress,
                    double& file_seconds) const {
  if (io::extension(file) == ".cube") return write_cubes(*this, grade, file);
  std::optional<io::ClipWriter> writer;
  if (!file.empty()) writer.emplace(open_writer(*this, file));
  std::vector clips{timed(input->clip, file_seconds)};
  if (matte) clips.push_back(matte_for(input->clip, timed(matte->clip, file_seconds)));
  ClipsReader read(clips);
  std::array<VideoFrame, 2> frames;
  auto& [frame, inside] = frames;
  for (std::int64_t number = 0; read(frames); ++number) {
    if (progress.cancelled()) return;
    progress.report(std::min(1.0, 1.0 * number / input->clip.frames), "Grading");
    grade.apply(number, frame.rgb, inside.rgb.data(), strength, !removes_halos);
    const program::Stopwatch clock;
    if (writer) writer->write(frame);
    file_seconds += clock.seconds();
  }
  const program::Stopwatch clock;
  if (writer) writer->commit();
  file_seconds += clock.seconds();
}

const ClipTones& Grader::Measured::of(const Source& clip, const Source& its_matte,
                                      const Progress& progress, double& file_seconds) {
  if (source == clip && matte == its_matte && tones.status == Status::converged) return tones;
  const std::optional<Clip> mattes =
      its_matte ? std::optional(matte_for(clip->clip, timed(its_matte->clip, file_seconds)))
                : std::nullopt;
  tones = measure_tones(timed(clip->clip, file_seconds), mattes ? &*mattes : nullptr, progress);
  source = clip;
  matte = its_matte;
  return tones;
}

Status Grader::run(const Grading& job, const viewer::Request& request, std::int64_t from,
                   viewer::JobContext& context, const Publish& publish) {
  if (!request.wants_preview) job.check(request.output);
  const std::stop_token& stop = context.progress.stop;
  const Progress progress = with_time_left(context.progress);
  GradePreview now{.job = job};
  std::vector<std::shared_ptr<Reel>> reels;
  if (request.wants_views) {
    now.stretch.emplace(job.input->clip, from, job.matte ? 2 : 1);
    const Source mattes =
        job.matte ? source_of(matte_for(job.input->clip, job.matte->clip)) : nullptr;
    reels = reels_.of(std::array{job.input, mattes}, *now.stretch);
    if (!reels[0]->reach(0, stop)) return Status::cancelled;
    now.cards = {card_of(*job.input, *reels[0]->stills[0])};
    now.inputs = {reels[0]->stills[0]};
    if (job.model) {
      now.models = pick_frames(job.model->clip, std::array<std::int64_t, 1>{0}, {});
      now.cards.push_back(card_of(*job.model, *now.models[0]));
      // The two first frames give a first idea.
      now.grade = now.per_frame =
          std::make_shared<VideoGrade>(tones_of(*now.inputs[0]), tones_of(*now.models[0]));
    }
    if (request.wants_preview && (input_.source != job.input || model_.source != job.model))
      publish(std::make_shared<GradePreview>(now));
  }

  const double measuring = request.wants_whole ? 0.3 : 0.6;
  if (job.model) {
    const double share =
        measuring * job.model->clip.frames / (job.model->clip.frames + job.input->clip.frames);
    const ClipTones& model =
        model_.of(job.model, job.model_matte, progress.part(0, share), context.file_seconds);
    const ClipTones& input =
        input_.of(job.input, job.matte, progress.part(share, measuring), context.file_seconds);
    if (progress.cancelled()) return Status::cancelled;
    now.grade = std::make_shared<VideoGrade>(input, model, job.options);
    if (request.wants_whole)
      job.write(*now.grade, request.output, progress.part(measuring, 1), context.file_seconds);
    if (request.wants_views) {
      now.per_frame =
          std::make_shared<VideoGrade>(input, model, GradeOptions{job.options.representatives, 1});
      now.models = pick_frames(job.model->clip, now.grade->representatives(), stop);
    }
  }
  for (int k = 0;
       request.wants_views && reels[0]->reach(k, stop) && (!reels[1] || reels[1]->reach(k, stop));
       ++k)
    progress.report(measuring + (1 - measuring) * k / now.stretch->count, "Reading");
  if (progress.cancelled()) return Status::cancelled;
  if (request.wants_views) now.inputs = reels[0]->stills;
  if (request.wants_views && reels[1]) now.mattes = reels[1]->stills;
  now.complete = true;
  publish(std::make_shared<GradePreview>(std::move(now)));
  return Status::converged;
}

}  // namespace ot::demo
