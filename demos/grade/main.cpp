#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "clips/samples.hpp"
#include "clips/wipe.hpp"
#include "grade/job.hpp"
#include "ot/video/scene.hpp"
#include "ot/video/trial.hpp"

namespace ot::demo {
namespace {

Source sample_model() {
  if (const auto file = viewer::find_sample("aitzgorri_by_Aitzol_Berasategi.jpg")) {
    io::ClipFile photo = io::open_clip(*file);
    photo.clip.name = "Mountain";
    return std::make_shared<io::ClipFile>(std::move(photo));
  }
  const Clip still = make_clip("Teal and orange", 1,
                               [](std::int64_t) { return draw_scene(40, 640, 360).frame(); });
  return source_of(
      changed(still, [](Colours& colours, std::int64_t) { apply_trial_look(colours); }));
}

class GradeDemo final : public viewer::Demo {
 public:
  [[nodiscard]] viewer::Description describe() const override {
    std::vector<viewer::Format> formats = clip_formats();
    formats.push_back(
        {".cube", "A look-up table for each shot, for video editors.", viewer::Format::Kind::data});
    return {
        .usage =
            {.name = "ot-grade",
             .summary = "Gives a clip the look of a model video or picture, steadily over time.",
             .inputs = "INPUT MODEL",
             .inputs_help = "Each is a video, numbered pictures, a folder of them, or one picture. "
                            "With none, a sample.",
             .output_help =
                 "Write .mp4, .mov, .mkv, .webm or frames/%04d.png, or a .cube look-up table for "
                 "each shot: NAME-1, NAME-2 and so on. Opens no window.",
             .example = "ot-grade holiday.mp4 film.mp4 --strength 0.8 -o graded.mp4"},
        .title = "Grade",
        .tagline = "Gives a clip the look of a model, and keeps it steady over time.",
        .inputs_title = "Clip and model",
        .input_extensions = clip_extensions(),
        .formats = formats,
        .takes_clips = true,
    };
  }

  void declare(program::Parameters& table) override {
    table.section("Grade");
    table.number("--strength", "Strength", job_.strength, 0, 1,
                 "How far the colours move: 0 leaves the clip as it is.");
    table
        .number("--spacing", "Keyframes", job_.options.spacing, 1, 1000,
                "The usual distance between keyframes. Further is steadier, and 1 matches every "
                "frame on its own.")
        .unit("apart")
        .logarithmic()
        .computed();
    table.toggle("--remove-halos", "No halos", job_.removes_halos,
                 "Smooths the change of brightness up to the picture's edges, which hides "
                 "stretched noise and a matte's border.");
    table.section("Model");
    table
        .number("--representatives", "Frames", job_.options.representatives, 1, 16,
                "How many frames stand for a model video. Each of the clip's is matched to the "
                "nearest.")
        .expert()
        .computed();
    table.file("--matte", matte_,
               "A clip or picture that is white, or opaque, on the foreground, which is then "
               "graded apart.");
    table.file("--model-matte", model_matte_,
               "The same for the model. Without it, both parts take the whole model's look.");
    files_.declare(table);
    playhead_.declare(table);
  }

  viewer::Job compute(const viewer::Request& request) override {
    Grading job = job_;
    job.crf = files_.crf;
    job.options.seed = request.seed;
    return [this, job, request, fps = files_.fps, from = playhead_.from,
            mattes = std::array{matte_, model_matte_}](viewer::JobContext& context) mutable {
      const program::Paths& paths = request.inputs;
      if (paths.size() > 2)
        throw InputError(fmt::format("give one clip and one model, not {} files", paths.size()));
      if (paths.empty() && !sample_[0]) sample_ = {sample_clip(), sample_model()};
      job.input = paths.empty() ? sample_[0] : sources_.open(paths[0], fps, context);
      job.model = paths.empty() ? sample_[1]
                                : sources_.open(paths.size() > 1 ? paths[1] : "", fps, context);
      job.matte = sources_.open(mattes[0], fps, context);
      job.model_matte = sources_.open(mattes[1], fps, context);
      return grader_.run(job, request, from, context,
                         [&](const std::shared_ptr<const GradePreview>& preview) {
                           context.publish([this, preview, written = request.wants_whole] {
                             preview_ = preview;
                             written_ = written;
                             if (preview->stretch)
                               playhead_.follow(*preview->stretch, preview->job.input->clip.frames);
                           });
                         });
    };
  }

  std::optional<viewer::Timeline> timeline() override {
    if (!preview_ || !preview_->stretch) return viewer::Timeline{&playhead_.time, 0};
    viewer::Film film{.fps = preview_->job.input->fps, .plotted = "Curvature"};
    if (const auto& grade = preview_->grade; grade && preview_->complete) {
      const Stretch& stretch = *preview_->stretch;
      const auto shown = std::ssize(preview_->inputs);
      const auto within = [&](const std::vector<std::int64_t>& frames) {
        std::vector<int> places;
        for (const std::int64_t frame : frames) {
          if (frame >= stretch.first && frame < stretch.first + shown)
            places.push_back(static_cast<int>(frame - stretch.first));
        }
        return places;
      };
      film.cuts = within(grade->cuts());
      film.curves.push_back({"of the frame-by-frame grades",
                             {0.93F, 0.6F, 0.33F},
                             std::span(grade->curvature()).subspan(stretch.first, shown),
                             within(grade->keyframes())});
      film.note = "dots are keyframes";
    }
    return playhead_.timeline(std::move(film));
  }

  [[nodiscard]] std::vector<viewer::View> views() const override {
    const Still& first = *preview_->inputs[0];
    if (!preview_->grade)
      return {view_of(first, "Clip", "add a video or a picture whose look you like")};
    std::vector views{
        view_of(first, "Graded", preview_->complete ? "" : "preview", &playhead_.wipe),
        view_of(first, "Frame by frame", "no keyframes"), view_of(first, "Model")};
    views[1].band = views[2].band = 1;
    views[1].height = 0.52F;
    if (preview_->models.size() > 1)
      views[2].note = fmt::format("frame {}", preview_->grade->representatives()[model_shown()]);
    return views;
  }

  void draw(int view, const viewer::Frame& frame) override {
    if (!renderer_) renderer_.emplace();
    const std::size_t index = playhead_.index(preview_->inputs.size());
    const Still& before = *preview_->inputs[index];
    if (!preview_->grade) return renderer_->draw(before, frame);
    if (view == 2) return renderer_->draw_within(*preview_->models[model_shown()], before, frame);
    VideoFrame after = before.frame();
    const VideoFrame matte =
        preview_->mattes.empty()
            ? VideoFrame()
            : preview_->mattes[std::min(index, preview_->mattes.size() - 1)]->frame();
    (view == 0 ? preview_->grade : preview_->per_frame)
        ->apply(number_shown(), after.rgb, matte.rgb.data(), job_.strength, !job_.removes_halos);
    renderer_->draw(before, Still(after), view == 0 ? playhead_.wipe : 0, frame);
  }

  [[nodiscard]] std::vector<viewer::Card> cards() const override { return preview_->cards; }

  void report(program::Json& fields) const override {
    const VideoGrade& grade = *preview_->grade;
    fields = {{"frames", grade.curvature().size()},
              {"cuts", grade.cuts()},
              {"keyframes", grade.keyframes()},
              {"representatives", grade.representatives()}};
  }

  [[nodiscard]] std::function<void(const Progress&)> save(
      const std::filesystem::path& file) const override {
    if (written_) return [](const Progress&) {};
    Grading job = preview_->job;
    job.strength = job_.strength;
    job.removes_halos = job_.removes_halos;
    job.crf = files_.crf;
    return [file, job, grade = preview_->grade](const Progress& progress) {
      double file_seconds = 0;
      job.check(file);
      job.write(*grade, file, progress, file_seconds);
    };
  }

 private:
  [[nodiscard]] std::int64_t number_shown() const {
    return preview_->complete ? preview_->stretch->first + playhead_.index(preview_->inputs.size())
                              : 0;
  }
  [[nodiscard]] std::size_t model_shown() const {
    return preview_->grade->matches()[number_shown()];
  }

  Grading job_;
  std::filesystem::path matte_;
  std::filesystem::path model_matte_;
  FileSettings files_;
  mutable Playhead playhead_;  ///< The viewer moves its wipe through a `View`.

  // Only jobs touch these three.
  Sources sources_;
  std::array<Source, 2> sample_;
  Grader grader_;

  std::shared_ptr<const GradePreview> preview_;
  bool written_ = false;
  std::optional<WipeRenderer> renderer_;
};

}  // namespace
}  // namespace ot::demo

int main(int argc, char** argv) {
  return ot::viewer::run(std::make_unique<ot::demo::GradeDemo>(), argc, argv);
}
