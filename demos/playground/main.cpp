#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>
#include <nlohmann/json.hpp>

#include "ot/io/array.hpp"
#include "ot/io/image.hpp"
#include "playground/figures.hpp"
#include "viewer/polygon.hpp"

namespace ot::demo {
namespace {

using viewer::Format;
using viewer::View;

std::string letter_of(int slot) {
  return {static_cast<char>('A' + slot)};
}

class Playground final : public viewer::Demo {
 public:
  [[nodiscard]] viewer::Description describe() const override {
    std::vector<std::string> extensions = io::image_extensions();
    extensions.insert(extensions.end(), {".npy", ".csv", ".tsv", ".txt"});
    return {
        .usage = {.name = "ot-playground",
                  .summary = "Interpolates distributions by every method, side by side.",
                  .inputs = "A B [C [D]]",
                  .inputs_help = "Pictures, or arrays of masses with 1 or 2 dimensions. With none, "
                                 "those that --a to --d pick.",
                  .output_help = "Write the methods' views as .png, .mp4 or .gif, or their masses "
                                 "as .npy, with a first axis for the "
                                 "methods. Opens no window.",
                  .example = "ot-playground duck.png star.png --methods linear,exact,fluid -t 0.3 "
                             "-o between.png"},
        .title = "Playground",
        .tagline = "Draw two distributions, and see how each method gets from one to the other.",
        .inputs_title = "Distributions",
        .input_extensions = extensions,
        .formats = {{".png", "The methods' views, side by side.", Format::Kind::picture},
                    {".npy", "Each method's masses.", Format::Kind::data},
                    {".mp4", "The views through time.", Format::Kind::video},
                    {".gif", "The views through time.", Format::Kind::video}},
        .uses_device = true,
    };
  }

  void declare(program::Parameters& table) override {
    declare_inputs(table);
    table.section("Methods");
    program::Parameter::Several methods{&settings_.techniques};
    for (const TechniqueName& name : technique_names) {
      methods.names.emplace_back(name.flag);
      methods.labels.emplace_back(name.label);
    }
    table
        .several(
            "--methods", "Methods", methods,
            "Which to compare. Cells are semi-discrete transport. The last three move the "
            "Gaussians that fit the inputs: by "
            "transport, the Fisher metric and the e-connection. Fluid and Fisher need two inputs.")
        .computed();
    table
        .choice("--show", "Show", settings_.show,
                {{Show::interpolation, "interpolation", "Interpolation"},
                 {Show::plan, "plan", "Plan from A to B"},
                 {Show::convergence, "convergence", "Convergence"},
                 {Show::grid, "grid", "Grid of barycenters"}},
                "The distribution on the way, where each method sends the mass, how fast it "
                "settles, or many weights at once.")
        .computed();
    table.number("-t,--time", "", time_, 0, 1, "Between two distributions.");
    table.weights("--weights", settings_.weights, "For three or four. By default they are equal.");
    table
        .number("--blur", "Blur", settings_.options.blur, 0.5, 20,
                "Of the entropic and debiased methods.")
        .unit("cells")
        .logarithmic()
        .computed();
    table
        .number("--points", "Points", settings_.options.points, 10, 50'000,
                "How many the sliced and semi-discrete methods move.")
        .logarithmic()
        .expert()
        .computed();
    table
        .number("--size", "Size", settings_.size, 8, 1024,
                "Along a side: at most 256 in the plane. By default 64, or 256 on a line, or that "
                "of small files.")
        .unit("cells")
        .logarithmic()
        .expert()
        .computed();
  }

  viewer::Job compute(const viewer::Request& request) override {
    // Picking anew wipes what was drawn there.
    const bool all = results_ && (asked_.dimension != settings_.dimension ||
                                  request.inputs != asked_.request.inputs);
    std::vector<double> strokes;
    for (auto at = settings_.strokes.begin(); results_ && at != settings_.strokes.end();
         at += stroke_size) {
      const int slot = std::min(static_cast<int>(*at), 3);
      if (!all && asked_.presets[slot] == settings_.presets[slot])
        strokes.insert(strokes.end(), at, at + stroke_size);
    }
    if (results_) settings_.strokes = strokes;
    settings_.request = request;
    asked_ = settings_;
    return [this, settings = settings_](viewer::JobContext& context) {
      return lab_.run(settings, context, [&](const Results& results) {
        context.publish([this, results] { install(results); });
      });
    };
  }

  std::optional<viewer::Timeline> timeline() override {
    const bool moves = settings_.show == Show::interpolation
                           ? results_ && results_->count() == 2
                           : settings_.show == Show::plan && results_ && !results_->on_line();
    return viewer::Timeline{&time_, moves ? 1 : 0};
  }

  /// The inputs, the weights if there are more than two, the methods, and those again as one
  /// picture.
  [[nodiscard]] std::vector<View> views() const override {
    std::vector<View> all;
    for (int k = 0; k < results_->count(); ++k) {
      const bool blank = !(std::ranges::max(results_->inputs[k].values) > 0);
      all.push_back({.label = letter_of(results_->slots[k]),
                     .note = blank ? "draw some mass here" : "draw here",
                     .size = {tile_size(*results_), 0},
                     .timeless = true,
                     .paintable = true});
    }
    if (results_->count() > 2) {
      const bool fresh = std::ssize(settings_.weights) == results_->count();
      View& view = all.emplace_back(View{
          .label = "Weights",
          .note = "drag the knob",
          .size = {2.3F * tile_size(*results_), 0},
          .timeless = true,
          .handle = glm::vec3(viewer::place_of(fresh ? settings_.weights : results_->weights), 0)});
      for (int k = 0; k < results_->count(); ++k) {
        std::vector<double> corner(results_->count(), 0);
        corner[k] = 1;
        view.captions.push_back(
            {1.25F * viewer::place_of(corner), {0.5, 0.5}, letter_of(results_->slots[k])});
      }
    }
    const float height = results_->on_line() ? 3.4F : 2.9F;
    if (settings_.show == Show::convergence) {
      all.push_back({.label = "Convergence",
                     .note = "L1 distance of the middle from that of a longer run, by time taken",
                     .size = {plot_size, 0},
                     .band = 1,
                     .height = height,
                     .captions = plot_captions(*results_)});
    } else {
      for (const Technique technique : results_->techniques) {
        all.push_back({.label = technique == Technique::semidiscrete ? "Semi-discrete"
                                                                     : name_of(technique).label,
                       .note = note_of(technique),
                       .size = {method_size(), 0},
                       .band = 1,
                       .height = height});
        all.back().captions = captions_of(trial_of(technique));
      }
    }
    all.push_back({.size = {sheet_tiles() * pitch * method_size(), 0}, .band = -1});
    return all;
  }

  void draw(int view, const viewer::Frame& frame) override {
    if (!figures_) figures_.emplace();
    const int method = view - first_method();
    if (view < results_->count()) return figures_->draw_input(*results_, view, frame);
    if (method < 0) return figures_->draw_polygon(results_->count(), frame);
    if (method < shown_methods()) return draw_method(method, frame);
    const glm::ivec2 tiles = sheet_tiles();
    for (int k = 0; k < shown_methods(); ++k) {
      viewer::Frame part = frame;
      const glm::ivec2 tile(k % tiles.x, k / tiles.x);
      part.view = glm::translate(
          frame.view, {(glm::vec2(tile) - glm::vec2(tiles - 1) / 2.0F) * pitch * method_size(), 0});
      draw_method(k, part);
    }
  }

  bool drag(int /*view*/, glm::vec3 handle) override {
    settings_.weights = viewer::weights_at(handle, results_->count());
    for (double& weight : settings_.weights) weight = std::round(weight * 1000) / 1000;
    return true;
  }

  bool paint(int view, glm::vec2 from, glm::vec2 to) override {
    std::vector<double> stroke{1.0 * results_->slots[view]};
    for (const glm::vec2 end : {from, to}) {
      const glm::dvec2 place =
          glm::round(glm::clamp(glm::dvec2(end / tile_size(*results_)) + 0.5, 0.0, 1.0) * 500.0) /
          500.0;
      stroke.insert(stroke.end(), {place.x, place.y});
    }
    stroke.insert(stroke.end(), {brush_, erases_ ? 0.0 : 1.0});
    settings_.strokes.insert(settings_.strokes.end(), stroke.begin(), stroke.end());
    return true;
  }

  [[nodiscard]] std::vector<viewer::Card> cards() const override { return results_->cards; }

  void report(program::Json& fields) const override {
    for (const Technique technique : results_->techniques) {
      const Trial& trial = *trial_of(technique);
      program::Json& entry = fields["methods"].emplace_back(program::Json{
          {"name", name_of(technique).flag}, {"seconds", trial.seconds}, {"cost", nullptr}});
      if (trial.coupling.cost) entry["cost"] = *trial.coupling.cost;
      for (const glm::dvec2 point : trial.convergence)
        entry["convergence"].push_back({point.x, point.y});
    }
  }

  [[nodiscard]] int exported_view() const override { return first_method() + shown_methods(); }

  [[nodiscard]] glm::ivec2 export_size(const Format& format) const override {
    const glm::vec2 size = sheet_tiles() * method_size();
    const float width = format.extension == ".gif" ? 800 : 1600;
    return 2 *
           glm::ivec2(glm::round(size * std::min(width / size.x, 0.6F * width / size.y) / 2.0F));
  }

  [[nodiscard]] std::function<void(const Progress&)> save(
      const std::filesystem::path& file) const override {
    return [file, results = *results_, time = time_](const Progress& progress) {
      const Vector weights = results.count() == 2
                                 ? Vector{{1 - time, time}}
                                 : Vector(Vector::Map(results.weights.data(), results.count()));
      InterpolatorOptions options = results.options;
      options.progress = {progress.stop};
      Array all{results.inputs[0].shape};
      all.shape.insert(all.shape.begin(), results.techniques.size());
      for (const Technique technique : results.techniques) {
        const auto solver = make_interpolator(technique, results.inputs, options);
        const Vector masses = solver->at(weights);
        if (progress.cancelled()) return;
        if (solver->status != Status::converged)
          throw InputError(fmt::format("the {} method stopped short", name_of(technique).flag));
        all.values.insert(all.values.end(), masses.begin(), masses.end());
      }
      io::write_array(file, all);
    };
  }

 private:
  /// From one tile of an exported picture to the next, in tiles.
  static constexpr float pitch = 1.02F;

  void declare_inputs(program::Parameters& table) {
    table.section("Pick and draw");
    const auto has_file = [this](std::size_t slot) {
      return results_ && results_->files.size() > (slot < 2 ? slot : 0);
    };
    table
        .choice("--dimension", "Space", settings_.dimension, {{1, "1", "Line"}, {2, "2", "Plane"}},
                "Of the picked distributions. Changing it wipes what you drew.")
        .computed()
        .when([has_file] { return !has_file(0); });
    for (int slot = 0; slot < 4; ++slot) {
      std::vector<program::Option<Preset>> presets{
          {Preset::bump, "bump", "Narrow bump"},    {Preset::wide, "wide", "Wide bump"},
          {Preset::slant, "slant", "Slanted bump"}, {Preset::twins, "twins", "Two bumps"},
          {Preset::disc, "disc", "Disc"},           {Preset::ring, "ring", "Ring"},
          {Preset::cross, "cross", "Cross"},        {Preset::star, "star", "Star"},
          {Preset::blank, "blank", "Blank"}};
      if (slot >= 2) presets.insert(presets.begin(), {Preset::none, "none", "None"});
      table
          .choice(fmt::format("--{:c}", 'a' + slot), letter_of(slot), settings_.presets[slot],
                  presets, "A shape to start from. Picking one wipes what you drew.")
          .computed()
          .when([has_file, slot] { return !has_file(slot); });
    }
    table.choice("--tool", "Tool", erases_, {{false, "draw", "Draw"}, {true, "erase", "Erase"}},
                 "What a drag on a distribution does.");
    table.number("--brush", "Brush", brush_, 0.01, 0.2, "Its radius, as a share of the side.")
        .logarithmic();
    table.weights("--strokes", settings_.strokes,
                  "What is drawn. Each stroke is its distribution from 0, x and y of both ends "
                  "from 0 to 1, its radius, and 1 to draw or 0 to erase.");
  }

  void install(const Results& results) {
    // Two weights are a time.
    if (!results_ && results.count() == 2 && settings_.weights.size() == 2)
      time_ = settings_.weights[1] / (settings_.weights[0] + settings_.weights[1]);
    if (results.count() == 2 || std::ssize(settings_.weights) != results.count())
      settings_.weights.clear();
    results_ = results;
  }

  [[nodiscard]] int first_method() const {
    return results_->count() + (results_->count() > 2 ? 1 : 0);
  }
  [[nodiscard]] int shown_methods() const {
    return settings_.show == Show::convergence ? 1 : static_cast<int>(results_->techniques.size());
  }
  [[nodiscard]] glm::vec2 method_size() const {
    return settings_.show == Show::convergence ? plot_size
           : settings_.show == Show::plan      ? glm::vec2(1)
                                               : tile_size(*results_);
  }
  [[nodiscard]] glm::vec2 sheet_tiles() const {
    const int count = std::max(shown_methods(), 1);
    const int rows = (count + 3) / 4;
    const int columns = (count + rows - 1) / rows;
    return {columns, rows};
  }

  [[nodiscard]] const Trial* trial_of(Technique technique) const {
    const auto found = results_->trials.find(technique);
    return found != results_->trials.end() && found->second->status == Status::converged
               ? found->second.get()
               : nullptr;
  }

  [[nodiscard]] std::string note_of(Technique technique) const {
    const Trial* trial = trial_of(technique);
    if (trial == nullptr) return results_->trials.contains(technique) ? "stopped short" : "";
    if (trial->seconds >= 1) return fmt::format("{:.1f} s", trial->seconds);
    return trial->seconds < 1e-3 ? "<1 ms" : fmt::format("{:.0f} ms", 1000 * trial->seconds);
  }

  [[nodiscard]] std::vector<viewer::Caption> captions_of(const Trial* trial) const {
    std::vector<viewer::Caption> all;
    if (trial == nullptr || settings_.show == Show::grid) return all;
    if (const auto cost = trial->coupling.cost) {
      // Clear of a plan's margins, and of a curve's foot.
      const bool low = settings_.show == Show::plan;
      all.push_back(
          {method_size() * glm::vec2(0.47F, low ? 0.48F : -0.47F),
           {1, low ? 1 : 0},
           *cost < 1000 ? fmt::format("cost {:.4g}", *cost) : fmt::format("cost {:.0f}", *cost)});
    }
    if (settings_.show == Show::plan && trial->coupling.moves.empty())
      all.push_back({{0, 0}, {0.5, 0.5}, "It has no plan"});
    return all;
  }

  void draw_method(int index, const viewer::Frame& frame) {
    if (settings_.show == Show::convergence) return figures_->draw_plot(*results_, frame);
    const Trial* trial = trial_of(results_->techniques[index]);
    if (settings_.show == Show::plan) return figures_->draw_plan(*results_, trial, time_, frame);
    if (settings_.show == Show::grid) return figures_->draw_grid(*results_, trial, frame);
    figures_->draw_interpolation(*results_, trial, time_, frame);
  }

  Settings settings_;
  Settings asked_;  ///< Of the last job.
  double time_ = 0.5;
  double brush_ = 0.05;
  bool erases_ = false;

  Lab lab_;  ///< Only jobs touch it.
  std::optional<Results> results_;
  std::optional<Figures> figures_;
};

}  // namespace
}  // namespace ot::demo

int main(int argc, char** argv) {
  return ot::viewer::run(std::make_unique<ot::demo::Playground>(), argc, argv);
}
