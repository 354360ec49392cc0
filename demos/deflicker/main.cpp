#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "clips/samples.hpp"
#include "clips/wipe.hpp"
#include "deflicker/job.hpp"
#include "deflicker/networks.hpp"
#include "ot/video/trial.hpp"

namespace ot::demo {
namespace {

std::vector<Source> sample_pair() {
  const Source original = sample_clip();
  Clip processed = changed(original->clip, [](Colours& colours, std::int64_t number) {
    apply_trial_look(colours);
    apply_trial_flicker(colours, number);
  });
  processed.name = "Graded frame by frame";
  return {original, source_of(std::move(processed), original->fps)};
}

enum class Method { poisson, learned, plain };

class DeflickerDemo final : public viewer::Demo {
 public:
  [[nodiscard]] viewer::Description describe() const override {
    return {
        .usage =
            {.name = "ot-deflicker",
             .summary = "Removes the flicker that a filter added to a clip frame by frame.",
             .inputs = "ORIGINAL PROCESSED ...",
             .inputs_help =
                 "Videos, numbered pictures or folders of them: a pair for each camera, or one "
                 "clip alone, such as a time-lapse. With none, a sample.",
             .output_help =
                 "Write .mp4, .mov, .mkv, .webm or frames/%04d.png. Several cameras give "
                 "NAME-1, NAME-2 and so on. Opens no window.",
             .example = "ot-deflicker original.mp4 processed/%04d.png -o steady.mp4"},
        .title = "Deflicker",
        .tagline =
            "Steadies a clip that was processed frame by frame, with its original as the guide.",
        .inputs_title = "Original and processed",
        .input_extensions = clip_extensions(),
        .formats = clip_formats(),
        .takes_clips = true,
    };
  }

  void declare(program::Parameters& table) override {
    DeflickerOptions& options = job_.options;
    table.section("Steadiness");
    table
        .choice("--method", "Method", method_,
                {{Method::poisson, "poisson", "Poisson"},
                 {Method::learned, "learned", "Learned"},
                 {Method::plain, "plain", "Plain equation"}},
                "Poisson suits colour and tone. Learned also calms the texture of stylised video. "
                "Plain is the thesis's equation alone, to compare with.")
        .computed();
    table
        .number("--smoothing", "Smoothing", options.smoothing, 1, 100,
                "Changes of look that are quicker than this count as flicker.")
        .unit("frames")
        .logarithmic()
        .computed()
        .is_for("--method poisson", [this] { return method_ == Method::poisson; });
    const auto uses_flow = [this] { return method_ != Method::learned; };
    reference_range_ = &table
                            .number("--reference", "Reference", reference_, -1, 1e9,
                                    "The frame, from 0, that stays as it is and gives its look to "
                                    "its shot. With -1, each shot takes its mean look.")
                            .lowest_is("None")
                            .computed()
                            .is_for("--method poisson or plain", uses_flow);
    network_.declare(table, std::not_fn(uses_flow));
    table.section("Matching");
    table
        .choice(
            "--matching", "Matching", options.matching,
            {{Matching::flow, "flow", "Flow"}, {Matching::patchmatch, "patchmatch", "PatchMatch"}},
            "PatchMatch also follows things that jump, and is slower.")
        .expert()
        .computed()
        .is_for("--method poisson or plain", uses_flow);
    table
        .number("--lambda", "Lambda", lambda_, 1e-4, 100,
                "How strongly fine detail is held to the frame before. By default 0.02 at 1024 "
                "pixels wide, or 1 for the plain method.")
        .logarithmic()
        .expert()
        .computed()
        .is_for("--method poisson or plain", uses_flow);
    table
        .number("--alpha", "Alpha", options.alpha, 1, 5000,
                "Higher trusts only the matches whose colours agree closely in the original.")
        .logarithmic()
        .expert()
        .computed()
        .is_for("--method poisson or plain", uses_flow);
    table.section("Cameras");
    const auto several = [this] { return preview_ && preview_->cameras.size() > 1; };
    camera_ranges_ = {
        &table
             .number("--anchor", "Anchor", anchor_, 1, 1000,
                     "The camera whose look the others take.")
             .computed()
             .when(several),
        &table.number("--camera", "Show", camera_, 1, 1000, "The camera that the window shows.")
             .when(several)};
    table.section("Filter");
    table.command("--filter", job_.filter.words,
                  "Make the processed clips by running this on each frame of the originals, as in "
                  "'convert {in} -normalize {out}'. "
                  "No shell is used. {frame} is the frame's number.");
    table.number(
        "--passes", "", job_.filter.passes, 1, 20,
        "Filter and steady this many times in turn, for filters that add detail step by step.");
    table.number("--every", "", job_.filter.every, 1, 1000,
                 "Filter only one frame in so many of the cameras other than the anchor.");
    files_.declare(table);
    playhead_.declare(table);
  }

  viewer::Job compute(const viewer::Request& request) override {
    Deflickering job = job_;
    job.crf = files_.crf;
    job.options.plain = method_ == Method::plain;
    job.options.measures_warping = request.wants_report;
    job.options.anchor = anchor_ - 1;
    if (reference_ >= 0) job.options.reference = reference_;
    if (lambda_ > 0) job.options.lambda = lambda_;
    return [this, job, request, network = network_, is_learned = method_ == Method::learned,
            fps = files_.fps, from = playhead_.from](viewer::JobContext& context) mutable {
      for (const std::filesystem::path& path : request.inputs)
        job.sources.push_back(sources_.open(path, fps, context));
      if (sample_.empty() && request.inputs.empty()) sample_ = sample_pair();
      if (request.inputs.empty())
        job.sources.assign(sample_.begin(), sample_.end() - (job.filter.words.empty() ? 0 : 1));
      job.filter.depth = job.sources[0]->depth;
      if (is_learned) job.options.network = network.load();
      if (request.wants_preview) suit_files(job);
      job.check();
      std::optional<DeflickerReport> whole;
      if (request.wants_whole) {
        whole = job.write(request.output, with_time_left(context.progress), context.file_seconds);
        if (whole->status != Status::converged) return whole->status;
        context.publish([this, whole] { whole_ = whole; });
      }
      if (!request.wants_views) return Status::converged;
      return previewer_.run(job, from, context.progress,
                            [&](const std::shared_ptr<const DeflickerPreview>& preview) {
                              context.publish([this, preview, whole] {
                                whole_ = whole;
                                install(preview);
                              });
                            });
    };
  }

  std::optional<viewer::Timeline> timeline() override {
    if (!preview_) return viewer::Timeline{&playhead_.time, 0};
    viewer::Film film{
        .fps = preview_->job.sources[0]->fps, .cuts = preview_->cuts, .plotted = "Brightness"};
    const auto& [original, processed, result] = track().brightness;
    if (!original.empty()) film.curves.push_back({"Original", {0.5F, 0.52F, 0.57F}, original});
    film.curves.push_back(
        {original.empty() ? "Input" : "Processed", {0.93F, 0.6F, 0.33F}, processed});
    film.curves.push_back({"Result", {0.41F, 0.62F, 1}, result});
    return playhead_.timeline(std::move(film));
  }

  [[nodiscard]] std::vector<viewer::View> views() const override {
    const std::optional<DeflickerReport>& report = preview_->report;
    std::string note = "working…";
    if (report) {
      note = report->frames < 2
                 ? ""
                 : fmt::format("warping error {:.5f} before, {:.5f} after · ",
                               report->warping_error.processed, report->warping_error.result);
      note += fmt::format("fidelity to before: {:.1f} dB", report->psnr);
    }
    return {view_of(*track().results[0],
                    preview_->job.options.network ? "Steadied by the network" : "Steadied", note,
                    &playhead_.wipe)};
  }

  void draw(int /*view*/, const viewer::Frame& frame) override {
    if (!renderer_) renderer_.emplace();
    const std::size_t index = playhead_.index(track().results.size());
    renderer_->draw(*track().processed[index], *track().results[index], playhead_.wipe, frame);
  }

  [[nodiscard]] std::vector<viewer::Card> cards() const override { return preview_->cards; }

  void report(program::Json& fields) const override {
    if (!whole_) return;
    const auto [original, processed, result] = whole_->warping_error;
    fields = {
        {"frames", whole_->frames},
        {"cuts", whole_->cuts},
        {"warping_error", {{"original", original}, {"processed", processed}, {"result", result}}},
        {"psnr", whole_->psnr}};
    if (std::isnan(original)) fields["warping_error"].erase("original");
  }

  [[nodiscard]] std::function<void(const Progress&)> save(
      const std::filesystem::path& file) const override {
    if (whole_) return [](const Progress&) {};
    return [file, job = preview_->job, crf = files_.crf](const Progress& progress) mutable {
      double file_seconds = 0;
      job.crf = crf;
      static_cast<void>(job.write(file, progress, file_seconds));
    };
  }

 private:
  /// In the window, files come and go under settings that were meant for others.
  static void suit_files(Deflickering& job) {
    const bool lacks_original = job.sources.size() == 1 && job.filter.words.empty();
    if (lacks_original) job.options.plain = false;
    if (lacks_original || job.cameras() > 1) job.options.network = {};
    if (job.options.network) job.options.reference.reset();
    if (job.options.anchor >= job.cameras()) job.options.anchor = 0;
    if (job.options.reference >= job.sources[0]->clip.frames) job.options.reference.reset();
  }

  [[nodiscard]] const DeflickerPreview::Track& track() const {
    return preview_->cameras[std::min<std::size_t>(camera_, preview_->cameras.size()) - 1];
  }

  void install(const std::shared_ptr<const DeflickerPreview>& preview) {
    const std::int64_t frames = preview->job.sources[0]->clip.frames;
    if (preview_ && preview_->job.sources != preview->job.sources) {
      const DeflickerOptions& used = preview->job.options;
      if (!used.plain && !used.network) method_ = Method::poisson;
      anchor_ = preview->job.options.anchor + 1;
      reference_ = preview->job.options.reference.value_or(-1);
    }
    preview_ = preview;
    playhead_.follow(preview->stretch, frames);
    reference_range_->limit(frames - 1);
    for (program::Parameter* range : camera_ranges_) range->limit(preview->job.cameras());
  }

  Deflickering job_;
  Method method_ = Method::poisson;
  NetworkSettings network_;
  std::int64_t reference_ = -1;
  double lambda_ = 0;
  int anchor_ = 1;
  int camera_ = 1;
  FileSettings files_;
  mutable Playhead playhead_;  ///< The viewer moves its wipe through a `View`.
  program::Parameter* reference_range_ = nullptr;
  std::array<program::Parameter*, 2> camera_ranges_{};

  // Only jobs touch these three.
  Sources sources_;
  std::vector<Source> sample_;
  Previewer previewer_;

  std::shared_ptr<const DeflickerPreview> preview_;
  std::optional<DeflickerReport> whole_;
  std::optional<WipeRenderer> renderer_;
};

}  // namespace
}  // namespace ot::demo

int main(int argc, char** argv) {
  return ot::viewer::run(std::make_unique<ot::demo::DeflickerDemo>(), argc, argv);
}
