#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "field/controls.hpp"
#include "field/morph.hpp"
#include "field/samples.hpp"
#include "ot/io/image.hpp"
#include "viewer/file_cache.hpp"

namespace ot::demo {
namespace {

using viewer::Format;

enum Place { first, linear, second, transport };

constexpr int pucks = 60;

/// One view at one time.
struct Shown {
  Field field;
  Course course;
  std::vector<Trajectory> runs;

  [[nodiscard]] double arrivals() const {
    return static_cast<double>(std::ranges::count(runs, true, &Trajectory::arrives)) / pucks;
  }
};

Field sample_field(const Settings& settings, int end) {
  if (settings.steers()) return {Field::Kind::array, {value_function(settings.course(end))}};
  return (settings.sample == Sample::signal    ? sample_signal
          : settings.sample == Sample::picture ? sample_picture
                                               : sample_panorama)(end);
}

MorphOptions options_for(const Settings& settings, const Field& field) {
  const bool is_panorama =
      field.kind == Field::Kind::hdr && field.shape()[1] / 2 == field.shape()[0];
  const bool is_offset = settings.request.inputs.empty() && settings.sample == Sample::signal;
  MorphOptions options;
  options.invert = settings.invert;
  options.keeps_common =
      settings.common == Common::stays || (settings.common == Common::automatic && is_panorama);
  options.space =
      settings.domain == Domain::sphere || (settings.domain == Domain::automatic && is_panorama)
          ? Space::sphere
          : Space::euclidean;
  options.interpolation.bands = settings.bands > 0  ? settings.bands
                                : settings.steers() ? 3
                                : is_offset         ? 2
                                                    : 1;
  options.interpolation.particles.max_particles = settings.particles;
  return options;
}

class FieldDemo final : public viewer::Demo {
 public:
  [[nodiscard]] viewer::Description describe() const override { return FieldControls::describe(); }
  void declare(program::Parameters& table) override { controls_.declare(table, result_); }

  viewer::Job compute(const viewer::Request& request) override {
    Settings settings = controls_.settings;
    settings.request = request;
    return [this, settings](viewer::JobContext& context) { return run(settings, context); };
  }

  std::optional<viewer::Timeline> timeline() override {
    return viewer::Timeline{&controls_.time, result_ ? 1 : 0, false, 0.5};
  }

  [[nodiscard]] std::vector<viewer::View> views() const override {
    std::vector<viewer::View> all;
    const glm::vec3 size(view_size(result_->morph->ends()[0]), 0);
    for (const char* label : {"A", "Linear blend", "B", "Transport"}) {
      const auto place = static_cast<Place>(all.size());
      viewer::View& view = all.emplace_back(viewer::View{label, "", false, size});
      view.timeless = place == first || place == second;
      if (result_->settings.steers()) {
        view.note = fmt::format("{:.0f}% arrive", 100 * shown(place).arrivals());
        const std::array<double, 2>& goal = controls_.settings.goals[place / 2];
        if (place == first || place == second)
          view.handle = glm::vec3(goal[0] - 0.5, goal[1] - 0.5, 0);
      }
    }
    if (result_->cards.size() == 1) all[second].note = "add a second file";
    if (!result_->complete) all[transport].note = "preview";
    return all;
  }

  void draw(int view, const viewer::Frame& frame) override {
    if (!painter_) painter_.emplace();
    if (view == transport && std::exchange(drafting_, frame.draft) != frame.draft)
      shown_[transport] = {};
    const Shown& one = shown(static_cast<Place>(view));
    const glm::vec3 colour = view == transport ? glm::vec3(1, 0.6F, 0.25F)
                             : view == linear  ? glm::vec3(0.55F, 0.68F, 0.9F)
                                               : glm::vec3(0.86F);
    painter_->draw(one.field, result_->morph->ends(), colour, frame);
    if (result_->settings.steers()) painter_->draw_course(one.course, one.runs, frame);
  }

  bool drag(int view, glm::vec3 handle) override {
    for (const int k : {0, 1})
      controls_.settings.goals[view / 2][k] =
          std::clamp(std::round(100.0 * handle[k] + 50) / 100, 0.05, 0.95);
    return true;
  }

  [[nodiscard]] std::vector<viewer::Card> cards() const override { return result_->cards; }

  void report(program::Json& fields) const override {
    fields["shape"] = result_->morph->ends()[0].shape();
    if (result_->settings.steers())
      fields["arrivals"] = {{"transport", shown(transport).arrivals()},
                            {"linear", shown(linear).arrivals()}};
  }

  [[nodiscard]] int exported_view() const override { return transport; }
  [[nodiscard]] glm::ivec2 export_size(const Format& /*format*/) const override {
    const Field& field = result_->morph->ends()[0];
    if (field.kind == Field::Kind::array) return glm::round(view_size(field) * 800.0F);
    return {field.shape()[1], field.shape()[0]};
  }

  [[nodiscard]] std::function<void(const Progress&)> save(
      const std::filesystem::path& file) const override {
    return [file, morph = result_->morph, time = controls_.time](const Progress&) {
      write_field(file, morph->at(time));
    };
  }

 private:
  Status run(const Settings& settings, viewer::JobContext& context) {
    const program::Paths& files = settings.request.inputs;
    const bool watched = settings.request.wants_preview;
    if (files.size() > 2 || (files.size() == 1 && !watched))
      throw InputError(fmt::format("give two files, not {}", files.size()));
    if (std::exchange(cached_size_, settings.size) != settings.size)
      cache_.emplace([size = settings.size](const auto& file) { return read_field(file, size); },
                     [](const Field& field) {
                       return field.kind == Field::Kind::array
                                  ? Image()
                                  : io::reduce_image(image_of(field), 128);
                     });
    const auto loaded = cache_->load({files.begin(), files.end()}, context);
    if (context.progress.cancelled()) return Status::cancelled;
    Result result{settings};
    for (const auto& item : loaded) result.cards.push_back(item->card);
    Ends ends = files.empty() ? Ends{sample_field(settings, 0), sample_field(settings, 1)}
                              : Ends{loaded.front()->content, loaded.back()->content};
    if (!files.empty()) program::about_file(files.back(), [&] { make_alike(ends[0], ends[1]); });

    for (const bool coarse : {true, false}) {
      if (coarse && !watched) continue;
      MorphOptions options = options_for(settings, ends[0]);
      options.interpolation.progress = context.progress.part(0, coarse ? 0 : 1);
      if (coarse)
        options.interpolation.particles.max_particles = std::min(settings.particles, 1000);
      result.morph = std::make_shared<FieldMorph>(ends, options);
      if (result.morph->status() != Status::converged) return result.morph->status();
      if (coarse) result.draft = result.morph;
      result.complete = !coarse;
      context.publish([this, result] {
        result_ = result;
        shown_ = {};
      });
    }
    return Status::converged;
  }

  const Shown& shown(Place place) const {
    const double time = place == first ? 0 : place == second ? 1 : controls_.time;
    auto& [made_for, one] = shown_[place];
    if (one && made_for == time) return *one;
    const FieldMorph& morph = drafting_ && result_->draft ? *result_->draft : *result_->morph;
    const Settings& settings = result_->settings;
    made_for = time;
    one = {place == transport ? morph.at(time) : morph.blend_at(time),
           blend_courses(settings.course(0), settings.course(1), time)};
    if (settings.steers())
      one->runs = run_pucks(one->field.channels[0], one->course, pucks, settings.request.seed);
    return *one;
  }

  FieldControls controls_;

  std::optional<viewer::FileCache<Field>> cache_;  ///< Only jobs touch it.
  int cached_size_ = 0;
  bool drafting_ = false;
  std::optional<Result> result_;
  mutable std::array<std::pair<double, std::optional<Shown>>, 4> shown_;
  std::optional<FieldPainter> painter_;
};

}  // namespace
}  // namespace ot::demo

int main(int argc, char** argv) {
  return ot::viewer::run(std::make_unique<ot::demo::FieldDemo>(), argc, argv);
}
