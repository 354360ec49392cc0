#include <fmt/format.h>

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/color_space.hpp>
#include <nlohmann/json.hpp>

#include "clips/samples.hpp"
#include "clips/wipe.hpp"
#include "intrinsic/controls.hpp"
#include "intrinsic/preview.hpp"
#include "intrinsic/stroke_file.hpp"
#include "ot/io/output.hpp"
#include "ot/video/scene.hpp"

namespace ot::demo {
namespace {

class IntrinsicDemo final : public viewer::Demo {
 public:
  [[nodiscard]] viewer::Description describe() const override {
    return IntrinsicControls::describe();
  }
  void declare(program::Parameters& table) override { controls_.declare(table); }

  viewer::Job compute(const viewer::Request& request) override {
    Splitting job = controls_.job;
    job.softening = controls_.soften / 100;
    job.crf = controls_.files.crf;
    program::Paths paths;
    for (const auto& path : request.inputs)
      (io::extension(path) == ".json" ? job.stroke_files : paths).push_back(path);
    const std::filesystem::path name = paths.empty() ? "" : paths[0];
    // Strokes wait with the clip that they were drawn on.
    return [this, job, paths, name, request, drawn = drawn_[name], fps = controls_.files.fps,
            from = controls_.playhead.from, shown = static_cast<int>(controls_.playhead.time)](
               viewer::JobContext& context) mutable {
      if (paths.size() > 3 || (paths.size() == 2 && !request.wants_preview))
        throw InputError(
            fmt::format("give one clip, or a background, a foreground and its matte, not {} clips",
                        paths.size()));
      for (const std::filesystem::path& path : paths)
        job.sources.push_back(sources_.open(path, fps, context));
      if (paths.empty() && !sample_)
        sample_ = source_of(make_clip(
            "Drawn scene", 60, [](std::int64_t k) { return draw_scene(k, 640, 360).frame(); }));
      if (paths.empty()) job.sources = {sample_};
      for (const std::filesystem::path& file : job.stroke_files) add_strokes(file, job);
      job.strokes.insert(job.strokes.end(), drawn.begin(), drawn.end());
      std::optional<std::vector<std::int64_t>> cuts;
      if (request.wants_whole) {
        cuts = job.write(request.output, with_time_left(context.progress), context.file_seconds);
        if (context.progress.cancelled()) return Status::cancelled;
        context.publish([this, cuts, job] { std::tie(whole_cuts_, done_) = std::tie(cuts, job); });
      }
      if (!request.wants_views) return Status::converged;
      return previewer_.run(job, from, shown, context.progress,
                            [&](const std::shared_ptr<const LayersPreview>& preview) {
                              context.publish([this, preview, cuts, name, inputs = request.inputs] {
                                std::tie(preview_, whole_cuts_, done_, clip_name_, inputs_) =
                                    std::tie(preview, cuts, preview->job, name, inputs);
                                controls_.playhead.follow(preview->stretch,
                                                          preview->job.sources[0]->clip.frames);
                              });
                            });
    };
  }

  std::optional<viewer::Timeline> timeline() override {
    if (!preview_) return viewer::Timeline{&controls_.playhead.time, 0};
    viewer::Film film{.fps = done_.sources[0]->fps, .cuts = preview_->cuts};
    for (const Stroke& stroke : done_.strokes) {
      if (const std::int64_t place = stroke.frame - preview_->stretch.first;
          place >= 0 && place < preview_->stretch.count)
        film.notches.push_back(static_cast<int>(place));
    }
    return controls_.playhead.timeline(std::move(film));
  }

  [[nodiscard]] std::vector<viewer::View> views() const override {
    const Still& still = *moment()[0];
    const char* edits = done_.sources.size() == 2 ? "add the foreground's matte"
                        : done_.has_edits()       ? ""
                                                  : "repaint or soften to see a change";
    std::vector views{view_of(still, "Input", "drag to draw"), view_of(still, "Reflectance"),
                      view_of(still, "Shading"), view_of(still, "Edited", edits)};
    for (viewer::View& view : views) view.paintable = true;
    return views;
  }

  void draw(int view, const viewer::Frame& frame) override {
    if (!renderer_) renderer_.emplace();
    renderer_->draw(*moment()[view], frame);
  }

  bool paint(int /*view*/, glm::vec2 from, glm::vec2 to) override {
    std::vector<Stroke>& drawn = drawn_[clip_name_];
    const std::int64_t frame =
        preview_->stretch.first + static_cast<std::int64_t>(controls_.playhead.time);
    if (from == to || drawn.empty() || drawn.back().frame != frame) {
      const glm::vec3 colour = glm::rgbColor(glm::vec3(controls_.paint));
      drawn.push_back({controls_.brush,
                       frame,
                       static_cast<float>(controls_.brush_size / 100),
                       {colour.r, colour.g, colour.b}});
    }
    const Eigen::Vector2f point(to.x * preview_->stretch.height / preview_->stretch.width + 0.5F,
                                to.y + 0.5F);
    drawn.back().points.emplace_back(point.cwiseMax(-1).cwiseMin(2));
    return true;
  }

  [[nodiscard]] bool can_undo() const override {
    return drawn_.contains(clip_name_) && !drawn_.at(clip_name_).empty();
  }
  void undo() override { drawn_[clip_name_].pop_back(); }

  [[nodiscard]] std::string unsaved_work() const override {
    for (const auto& [clip, strokes] : drawn_) {
      const std::shared_ptr<Saved>& saved = saved_[clip];
      if (strokes.empty() || (saved && saved->written && saved->strokes == strokes)) continue;
      return fmt::format("Your strokes on {} are not saved. Export them as .json to keep them.",
                         clip.empty() ? "the sample" : clip.filename().string());
    }
    return {};
  }

  [[nodiscard]] std::vector<viewer::Card> cards() const override {
    // With only strokes for inputs, the sample is no file and has no card.
    std::vector<viewer::Card> cards =
        inputs_.empty() ? preview_->cards : std::vector<viewer::Card>();
    auto clip = preview_->cards.begin();
    for (const std::filesystem::path& path : inputs_)
      cards.push_back(io::extension(path) == ".json" ? viewer::Card{path.filename()} : *clip++);
    return cards;
  }

  void report(program::Json& fields) const override {
    if (whole_cuts_)
      fields = {{"frames", done_.sources[0]->clip.frames},
                {"cuts", *whole_cuts_},
                {"strokes", done_.strokes.size()}};
  }

  [[nodiscard]] std::function<void(const Progress&)> save(
      const std::filesystem::path& file) const override {
    if (whole_cuts_) return [](const Progress&) {};
    Splitting job = done_;
    job.crf = controls_.files.crf;
    job.writes_floats = controls_.job.writes_floats;
    const auto saved = std::make_shared<Saved>();
    if (io::extension(file) == ".json" && drawn_.contains(clip_name_)) {
      saved->strokes = drawn_.at(clip_name_);
      saved_[clip_name_] = saved;
    }
    return [file, job, saved](const Progress& progress) {
      double file_seconds = 0;
      job.write(file, progress, file_seconds);
      saved->written = true;
    };
  }

 private:
  struct Saved {
    std::vector<Stroke> strokes;
    std::atomic<bool> written = false;
  };

  static void add_strokes(const std::filesystem::path& file, Splitting& job) {
    const Clip& clip = job.sources[0]->clip;
    for (Stroke& stroke : read_strokes(file)) {
      if (stroke.frame >= clip.frames)
        throw InputError(fmt::format("{}: a stroke is on frame {}, but {} has only frames 0 to {}",
                                     file.string(), stroke.frame, clip.name, clip.frames - 1));
      job.strokes.push_back(std::move(stroke));
    }
  }

  /// The frame that is shown, or until that is known, the last before it that is.
  [[nodiscard]] const LayersPreview::Moment& moment() const {
    std::size_t index = controls_.playhead.index(preview_->moments.size());
    while (!preview_->moments[index][0]) --index;
    return preview_->moments[index];
  }

  IntrinsicControls controls_;
  std::map<std::filesystem::path, std::vector<Stroke>> drawn_;  ///< By clip.
  mutable std::map<std::filesystem::path, std::shared_ptr<Saved>> saved_;

  // Only jobs touch these three.
  Sources sources_;
  Source sample_;
  LayersPreviewer previewer_;

  // Of the result that is shown.
  std::shared_ptr<const LayersPreview> preview_;
  Splitting done_;
  std::filesystem::path clip_name_;
  program::Paths inputs_;
  std::optional<std::vector<std::int64_t>> whole_cuts_;
  std::optional<WipeRenderer> renderer_;
};

}  // namespace
}  // namespace ot::demo

int main(int argc, char** argv) {
  return ot::viewer::run(std::make_unique<ot::demo::IntrinsicDemo>(), argc, argv);
}
