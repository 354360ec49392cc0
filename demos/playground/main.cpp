#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>
#include <nlohmann/json.hpp>

#include "ot/io/array.hpp"
#include "playground/controls.hpp"
#include "playground/figures.hpp"
#include "viewer/polygon.hpp"

namespace ot::demo {
namespace {

using viewer::Format;
using viewer::View;

std::string label_of(Technique technique) {
  return technique == Technique::semidiscrete ? "Semi-discrete" : name_of(technique).label;
}

class Playground final : public viewer::Demo {
 public:
  [[nodiscard]] viewer::Description describe() const override {
    return PlaygroundControls::describe();
  }
  void declare(program::Parameters& table) override { controls_.declare(table, results_); }

  viewer::Job compute(const viewer::Request& request) override {
    // Picking anew wipes what was drawn there.
    const bool all = results_ && (asked_.dimension != controls_.settings.dimension ||
                                  request.inputs != asked_.request.inputs);
    std::vector<double> strokes;
    for (auto at = controls_.settings.strokes.begin();
         results_ && at != controls_.settings.strokes.end(); at += stroke_size) {
      const int slot = std::min(static_cast<int>(*at), 3);
      if (!all && asked_.presets[slot] == controls_.settings.presets[slot])
        strokes.insert(strokes.end(), at, at + stroke_size);
    }
    if (results_ && strokes != controls_.settings.strokes)
      drawings_.push_back(std::exchange(controls_.settings.strokes, strokes));
    controls_.settings.request = request;
    asked_ = controls_.settings;
    return [this, settings = controls_.settings](viewer::JobContext& context) {
      return lab_.run(settings, context, [&](const Results& results) {
        context.publish([this, results] { install(results); });
      });
    };
  }

  std::optional<viewer::Timeline> timeline() override {
    const bool moves =
        controls_.settings.show == Show::interpolation
            ? results_ && results_->count() == 2
            : controls_.settings.show == Show::plan && results_ && !results_->on_line();
    return viewer::Timeline{&controls_.time, moves ? 1 : 0};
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
      const bool fresh = std::ssize(controls_.settings.weights) == results_->count();
      View& view = all.emplace_back(
          View{.label = "Weights",
               .note = "drag the knob",
               .size = {2.3F * tile_size(*results_), 0},
               .timeless = true,
               .handle = glm::vec3(
                   viewer::place_of(fresh ? controls_.settings.weights : results_->weights), 0)});
      for (int k = 0; k < results_->count(); ++k) {
        std::vector<double> corner(results_->count(), 0);
        corner[k] = 1;
        view.captions.push_back(
            {1.25F * viewer::place_of(corner), {0.5, 0.5}, letter_of(results_->slots[k])});
      }
    }
    const float height = results_->on_line() ? 3.4F : 2.9F;
    if (controls_.settings.show == Show::convergence) {
      all.push_back({.label = "Convergence",
                     .note = "L1 distance of the middle from that of a longer run, by time taken",
                     .size = {plot_size, 0},
                     .band = 1,
                     .height = height,
                     .captions = plot_captions(*results_)});
    } else {
      for (const Technique technique : results_->techniques) {
        all.push_back({.label = label_of(technique),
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
      if (controls_.settings.show != Show::convergence)
        figures_->draw_label(label_of(results_->techniques[k]), method_size(), part);
    }
  }

  bool drag(int /*view*/, glm::vec3 handle) override {
    controls_.settings.weights = viewer::weights_at(handle, results_->count());
    for (double& weight : controls_.settings.weights) weight = std::round(weight * 1000) / 1000;
    return true;
  }

  bool paint(int view, glm::vec2 from, glm::vec2 to) override {
    if (from == to) drawings_.push_back(controls_.settings.strokes);
    std::vector<double> stroke{1.0 * results_->slots[view]};
    for (const glm::vec2 end : {from, to}) {
      const glm::dvec2 place =
          glm::round(glm::clamp(glm::dvec2(end / tile_size(*results_)) + 0.5, 0.0, 1.0) * 500.0) /
          500.0;
      stroke.insert(stroke.end(), {place.x, place.y});
    }
    stroke.insert(stroke.end(), {controls_.brush, controls_.erases ? 0.0 : 1.0});
    controls_.settings.strokes.insert(controls_.settings.strokes.end(), stroke.begin(),
                                      stroke.end());
    return true;
  }

  [[nodiscard]] bool can_undo() const override { return !drawings_.empty(); }
  void undo() override {
    controls_.settings.strokes = std::move(drawings_.back());
    drawings_.pop_back();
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
    return [file, results = *results_, time = controls_.time](const Progress& progress) {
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

  void install(const Results& results) {
    // Two weights are a time.
    if (!results_ && results.count() == 2 && controls_.settings.weights.size() == 2)
      controls_.time = controls_.settings.weights[1] /
                       (controls_.settings.weights[0] + controls_.settings.weights[1]);
    if (results.count() == 2 || std::ssize(controls_.settings.weights) != results.count())
      controls_.settings.weights.clear();
    results_ = results;
  }

  [[nodiscard]] int first_method() const {
    return results_->count() + (results_->count() > 2 ? 1 : 0);
  }
  [[nodiscard]] int shown_methods() const {
    return controls_.settings.show == Show::convergence
               ? 1
               : static_cast<int>(results_->techniques.size());
  }
  [[nodiscard]] glm::vec2 method_size() const {
    return controls_.settings.show == Show::convergence ? plot_size
           : controls_.settings.show == Show::plan      ? glm::vec2(1)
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
    if (trial == nullptr || controls_.settings.show == Show::grid) return all;
    if (const auto cost = trial->coupling.cost) {
      // Clear of a plan's margins, and of a curve's foot.
      const bool low = controls_.settings.show == Show::plan;
      all.push_back(
          {method_size() * glm::vec2(0.47F, low ? 0.48F : -0.47F),
           {1, low ? 1 : 0},
           *cost < 1000 ? fmt::format("cost {:.4g}", *cost) : fmt::format("cost {:.0f}", *cost)});
    }
    if (controls_.settings.show == Show::plan && trial->coupling.moves.empty())
      all.push_back({{0, 0}, {0.5, 0.5}, "It has no plan"});
    return all;
  }

  void draw_method(int index, const viewer::Frame& frame) {
    if (controls_.settings.show == Show::convergence) return figures_->draw_plot(*results_, frame);
    const Trial* trial = trial_of(results_->techniques[index]);
    if (controls_.settings.show == Show::plan)
      return figures_->draw_plan(*results_, trial, controls_.time, frame);
    if (controls_.settings.show == Show::grid) return figures_->draw_grid(*results_, trial, frame);
    figures_->draw_interpolation(*results_, trial, controls_.time, frame);
  }

  PlaygroundControls controls_;
  std::vector<std::vector<double>> drawings_;  ///< The strokes before each new one or each wipe.
  Settings asked_;                             ///< Of the last job.

  Lab lab_;  ///< Only jobs touch it.
  std::optional<Results> results_;
  std::optional<Figures> figures_;
};

}  // namespace
}  // namespace ot::demo

int main(int argc, char** argv) {
  return ot::viewer::run(std::make_unique<ot::demo::Playground>(), argc, argv);
}
