#include <fmt/format.h>

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/color_space.hpp>
#include <nlohmann/json.hpp>

#include "clips/samples.hpp"
#include "clips/wipe.hpp"
#include "intrinsic/preview.hpp"
#include "intrinsic/stroke_file.hpp"
#include "ot/io/output.hpp"
#include "ot/video/scene.hpp"

namespace ot::demo {
namespace {

class IntrinsicDemo final : public viewer::Demo {
 public:
  [[nodiscard]] viewer::Description describe() const override {
    std::vector<viewer::Format> formats = clip_formats();
    formats.back().description =
        "With no extension: a folder of both layers, and of the edited frames.";
    std::rotate(formats.begin(), formats.end() - 1, formats.end());
    formats.push_back(
        {".json", "The strokes, to open again with the clip.", viewer::Format::Kind::data});
    std::vector<std::string> extensions = clip_extensions();
    extensions.emplace_back(".json");
    return {
        .usage =
            {.name = "ot-intrinsic",
             .summary = "Splits a photo or a clip into reflectance and shading, and edits them.",
             .inputs = "INPUT [FOREGROUND MATTE] [STROKES.json]",
             .inputs_help = "A picture, a video, numbered pictures or a folder of them. Two more "
                            "are a clip to "
                            "composite over it, and its matte. With none, a sample.",
             .output_help =
                 "Write a folder of reflectance and shading pictures, or the edited clip as .mp4, "
                 ".mov, .mkv, .webm or pictures. Opens no window.",
             .example = "ot-intrinsic street.mp4 strokes.json -o layers/"},
        .title = "Intrinsic",
        .tagline =
            "Splits a photo or a clip into paint and light. Draw on it to correct or to edit.",
        .inputs_title = "Clip",
        .input_extensions = extensions,
        .formats = formats,
        .takes_clips = true,
    };
  }

  void declare(program::Parameters& table) override {
    table.section("Brush");
    table.choice("--brush", "Brush", brush_,
                 {{Brush::reflectance, "reflectance", "Same reflectance"},
                  {Brush::shading, "shading", "Same shading"},
                  {Brush::paint, "paint", "Repaint"},
                  {Brush::soften, "soften", "Soften shadows"}},
                 "Draw the first over a shadow that is left in the reflectance, and the second "
                 "over a pattern that is left in the shading.");
    table
        .number("--brush-size", "Size", brush_size_, 0.2, 15,
                "The brush's radius, as a share of the picture.")
        .unit("%")
        .logarithmic();
    const auto paints = [this] { return brush_ == Brush::paint; };
    table
        .number("--hue", "Hue", paint_.x, 0, 359,
                "Of the paint, in degrees: 0 is red, 120 green and 240 blue.")
        .when(paints);
    table.number("--saturation", "Saturation", paint_.y, 0, 1, "Of the paint.").when(paints);
    table.number("--value", "Brightness", paint_.z, 0, 1, "Of the paint.").when(paints);
    IntrinsicOptions& options = job_.options;
    table.section("Layers");
    table
        .number("--edge", "Edge", options.edge, 0.005, 0.5,
                "Steps of brightness below this are shading. Raise it for sharp shadows, and lower "
                "it for faint patterns.")
        .logarithmic()
        .computed();
    table
        .number("--chroma", "Colour edge", options.chroma, 0.002, 0.3,
                "Steps of colour above this are reflectance.")
        .logarithmic()
        .computed();
    table
        .number("--nonlocal", "Like colours", options.nonlocal, 0, 10,
                "How strongly like colours anywhere are given like reflectance.")
        .computed();
    table
        .number("--temporal", "Steadiness", options.temporal, 0, 10,
                "How strongly the reflectance is held to the frame before.")
        .computed();
    table.section("Edit");
    table
        .number("--soften", "Soften", soften_, 0, 5,
                "Blurs the shadows by this share of the picture: everywhere, or under the soften "
                "brush if you have used it.")
        .unit("%")
        .computed();
    table.section("Model");
    table
        .number("--sparsity", "Sparsity", options.sparsity, 0.1, 1,
                "The p of the reflectance's prior. Lower parts the layers more sharply.")
        .expert()
        .computed();
    table
        .number("--smoothness", "Smoothness", options.smoothness, 0, 2,
                "Higher flattens the shading.")
        .expert()
        .computed();
    table
        .number("--reach", "Reach", options.reach, 0, 500,
                "How long a stroke on a layer acts after its own frame.")
        .unit("frames")
        .expert()
        .computed();
    table
        .toggle("--spread", "Spread", options.spreads,
                "Strokes on a layer also act on patches like those under them.")
        .expert()
        .computed();
    files_.declare(table);
    table
        .toggle("--float", "Float layers", job_.writes_floats,
                "Write the layers as OpenEXR in linear light, in place of 16-bit PNG.")
        .expert();
    playhead_.declare(table, false);
  }

  viewer::Job compute(const viewer::Request& request) override {
    Splitting job = job_;
    job.softening = soften_ / 100;
    job.crf = files_.crf;
    program::Paths paths;
    for (const auto& path : request.inputs)
      (io::extension(path) == ".json" ? job.stroke_files : paths).push_back(path);
    const std::filesystem::path name = paths.empty() ? "" : paths[0];
    // Strokes wait with the clip that they were drawn on.
    return [this, job, paths, name, request, drawn = drawn_[name], fps = files_.fps,
            from = playhead_.from,
            shown = static_cast<int>(playhead_.time)](viewer::JobContext& context) mutable {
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
                                playhead_.follow(preview->stretch,
                                                 preview->job.sources[0]->clip.frames);
                              });
                            });
    };
  }

  std::optional<viewer::Timeline> timeline() override {
    if (!preview_) return viewer::Timeline{&playhead_.time, 0};
    viewer::Film film{.fps = done_.sources[0]->fps, .cuts = preview_->cuts};
    for (const Stroke& stroke : done_.strokes) {
      if (const std::int64_t place = stroke.frame - preview_->stretch.first;
          place >= 0 && place < preview_->stretch.count)
        film.notches.push_back(static_cast<int>(place));
    }
    return playhead_.timeline(std::move(film));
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
    const std::int64_t frame = preview_->stretch.first + static_cast<std::int64_t>(playhead_.time);
    if (from == to || drawn.empty() || drawn.back().frame != frame) {
      const glm::vec3 colour = glm::rgbColor(glm::vec3(paint_));
      drawn.push_back(
          {brush_, frame, static_cast<float>(brush_size_ / 100), {colour.r, colour.g, colour.b}});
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
    job.crf = files_.crf;
    job.writes_floats = job_.writes_floats;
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
    std::size_t index = playhead_.index(preview_->moments.size());
    while (!preview_->moments[index][0]) --index;
    return preview_->moments[index];
  }

  Splitting job_;
  double soften_ = 0;
  Brush brush_ = Brush::reflectance;
  double brush_size_ = 2;
  glm::dvec3 paint_{350, 0.7, 0.85};
  std::map<std::filesystem::path, std::vector<Stroke>> drawn_;  ///< By clip.
  mutable std::map<std::filesystem::path, std::shared_ptr<Saved>> saved_;
  FileSettings files_;
  Playhead playhead_;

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
