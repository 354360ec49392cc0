#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "field/morph.hpp"
#include "field/samples.hpp"
#include "viewer/file_cache.hpp"

namespace ot::demo {
namespace {

using viewer::Format;

enum class Sample { control, signal, picture, panorama };
enum class Domain { automatic, flat, sphere };
enum class Common { automatic, moves, stays };
enum Place { first, linear, second, transport };

constexpr int pucks = 60;

struct Settings {
  viewer::Request request;
  Sample sample = Sample::control;
  Domain domain = Domain::automatic;
  Common common = Common::automatic;
  int bands = 0;
  int particles = 8000;
  int size = 1024;
  bool invert = false;
  std::array<std::array<double, 2>, 2> goals{{{0.82, 0.2}, {0.82, 0.8}}};
  std::array<std::array<double, 2>, 2> obstacles{{{0.5, 0.3}, {0.5, 0.7}}};

  [[nodiscard]] bool steers() const { return request.inputs.empty() && sample == Sample::control; }
  [[nodiscard]] Course course(int end) const {
    return {Eigen::Array2d(goals[end].data()), Eigen::Array2d(obstacles[end].data())};
  }
};

struct Result {
  Settings settings;
  std::vector<viewer::Card> cards;
  std::shared_ptr<const FieldMorph> morph;
  std::shared_ptr<const FieldMorph> draft;  ///< With few particles, in the window.
  bool complete;
};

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
  [[nodiscard]] viewer::Description describe() const override {
    return {
        .usage = {.name = "ot-field",
                  .summary = "Interpolates two sampled functions by moving their features.",
                  .inputs = "A B",
                  .inputs_help =
                      "Two pictures, .hdr panoramas, or arrays of 1 to 6 dimensions. B is "
                      "stretched to the shape of A. With none, a sample.",
                  .output_help =
                      "Write the result as .npy, .csv or .hdr, a .png of it, or an .mp4 or "
                      ".gif of t going there and back. Opens no window.",
                  .example = "ot-field dawn.hdr noon.hdr -t 0.4 -o morning.hdr"},
        .title = "Fields",
        .tagline = "Moves the features of one function to those of another.",
        .inputs_title = "A and B",
        .input_extensions = field_extensions(),
        .formats = {{".png", "A picture of the result.", Format::Kind::picture},
                    {".npy", "Its values.", Format::Kind::data},
                    {".csv", "The same as text, for an array of 1 or 2 dimensions.",
                     Format::Kind::data},
                    {".hdr", "A picture with its full range.", Format::Kind::data},
                    {".mp4", "An animation, there and back.", Format::Kind::video},
                    {".gif", "", Format::Kind::video}},
    };
  }

  void declare(program::Parameters& table) override {
    table.section("Method");
    table
        .choice("--sample", "Sample", settings_.sample,
                {{Sample::control, "control", "Value functions"},
                 {Sample::signal, "signal", "Signals"},
                 {Sample::picture, "picture", "Pictures"},
                 {Sample::panorama, "panorama", "Panoramas"}},
                "What to show without files. Value functions steer pucks to a goal, in four "
                "dimensions.")
        .computed()
        .when([this] { return result_ && result_->cards.empty(); });
    table.number("-t,--time", "", time_, -0.5, 1.5,
                 "0 is A and 1 is B. Beyond them it extrapolates.");
    table
        .number("--bands", "Bands", settings_.bands, 1, 6,
                "With 1, everything moves. With 2, an offset stays and only what differs from it "
                "moves. "
                "More move finer detail on its own. By default 1 for files.")
        .computed();
    table.toggle("--invert", "Dark is mass", settings_.invert, "For drawings on white.").computed();
    table
        .choice("--common", "What both have", settings_.common,
                {{Common::automatic, "auto", "Auto"},
                 {Common::moves, "moves", "Moves"},
                 {Common::stays, "stays", "Stays"}},
                "The lesser of A and B can stay, as a background. By default it does in panoramas.")
        .expert()
        .computed();
    table
        .choice("--space", "Space", settings_.domain,
                {{Domain::automatic, "auto", "Auto"},
                 {Domain::flat, "flat", "Flat"},
                 {Domain::sphere, "sphere", "Sphere"}},
                "A sphere wraps a panorama around. By default, .hdr pictures twice as wide as high "
                "are on one.")
        .expert()
        .computed();
    table
        .number("--particles", "Particles", settings_.particles, 100, 100'000,
                "The most for each channel, band and sign. More are sharper and slower.")
        .logarithmic()
        .expert()
        .computed();
    table
        .number("--size", "Pixels", settings_.size, 16, 8192,
                "Pictures with a longer side are reduced to this.")
        .logarithmic()
        .expert()
        .computed();
    table.section("Value functions");
    for (const int end : {0, 1}) {
      table.point(fmt::format("--goal-{}", "ab"[end]), settings_.goals[end], 0.05, 0.95,
                  "In the unit square, from its top left. You can also drag the knob.");
      table.point(fmt::format("--obstacle-{}", "ab"[end]), settings_.obstacles[end], 0, 1,
                  "Likewise.");
    }
  }

  viewer::Job compute(const viewer::Request& request) override {
    Settings settings = settings_;
    settings.request = request;
    return [this, settings](viewer::JobContext& context) { return run(settings, context); };
  }

  std::optional<viewer::Timeline> timeline() override {
    return viewer::Timeline{&time_, result_ ? 1 : 0, false, 0.5};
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
        const std::array<double, 2>& goal = settings_.goals[place / 2];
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
      settings_.goals[view / 2][k] =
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
    return [file, morph = result_->morph, time = time_](const Progress&) {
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
      cache_.emplace([size = settings.size](const auto& file) { return read_field(file, size); });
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
    const double time = place == first ? 0 : place == second ? 1 : time_;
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

  Settings settings_;
  double time_ = 0.5;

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
