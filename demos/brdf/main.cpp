#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "brdf/analytic.hpp"
#include "brdf/study.hpp"
#include "ot/io/output.hpp"

namespace ot::demo {
namespace {

using viewer::Format;
using viewer::View;

enum Row { under_environment, under_lamp, as_lobe };

double radians(double degrees) {
  return glm::radians(degrees);
}

class BrdfDemo final : public viewer::Demo {
 public:
  BrdfDemo() { sliders_[1].turn = 45; }

  [[nodiscard]] viewer::Description describe() const override {
    return {
        .usage = {.name = "ot-brdf",
                  .summary = "Interpolates two materials by moving their highlights, or infers one "
                             "from sparse measurements.",
                  .inputs = "A B",
                  .inputs_help =
                      "RGL .bsdf, MERL .binary or UTIA .bin files; analytic materials stand in "
                      "for those left out. With --mode infer: the measured one, then a "
                      "database. A mesh or an .hdr panorama among them sets the scene.",
                  .output_help =
                      "Write a .png, an .mp4 or .gif of t going there and back, or the material "
                      "as MERL .binary or UTIA .bin. Opens no window.",
                  .example = "ot-brdf silk.bsdf paper.bsdf -t 0.3 -o between.binary"},
        .title = "Materials",
        .tagline = "Moves the highlights of one material to those of another.",
        .inputs_title = "Materials, mesh and panorama",
        .input_extensions = brdf_extensions(),
        .formats = {{".png", "A picture of the result.", Format::Kind::picture},
                    {".mp4", "An animation, there and back.", Format::Kind::video},
                    {".gif", "", Format::Kind::video},
                    {".binary", "The material as a MERL table, if it is isotropic.",
                     Format::Kind::data},
                    {".bin", "The material as a UTIA table.", Format::Kind::data}},
    };
  }

  void declare(program::Parameters& table) override {
    declare_method(table);
    for (const std::size_t k : {0, 1}) {
      sliders_[k].declare(table, "ab"[k], [this, k] {
        return interpolates() && study_ && BrdfFiles(study_->files).materials.size() <= k;
      });
    }
    table.section("Light");
    table.number("--exposure", "Exposure", exposure_, -6, 6, "Brightens or darkens the objects.")
        .unit("stops");
    table
        .number("--incidence", "Incidence", incidence_, 0, 85,
                "The lobes' incident angle, from the normal.")
        .unit("degrees");
    table
        .number("--azimuth", "Azimuth", azimuth_, -180, 180,
                "The lobes' incident direction, around the normal.")
        .unit("degrees")
        .expert();
    table
        .number("--lamp-azimuth", "Lamp across", lamp_[0], -180, 180,
                "From the camera. You can also drag the knob.")
        .unit("degrees")
        .expert();
    table.number("--lamp-elevation", "Lamp up", lamp_[1], -90, 90, "The lamp's height.")
        .unit("degrees")
        .expert();
    table
        .number("--environment-turn", "Panorama", environment_turn_, -180, 180,
                "Turns the surroundings.")
        .unit("degrees")
        .expert();
    table
        .choice("--render", "Export", exported_row_,
                {{under_environment, "environment", "Panorama"},
                 {under_lamp, "lamp", "Lamp"},
                 {as_lobe, "lobe", "Lobe"}},
                "The view of the result that pictures and videos show.")
        .expert();
  }

  viewer::Job compute(const viewer::Request& request) override {
    StudySettings settings = settings_;
    settings.request = request;
    settings.analytic = {sliders_[0].material(), sliders_[1].material()};
    settings.blur = radians(blur_);
    if (study_ && study_->files != request.inputs) settings.weights.clear();
    return [this, settings](viewer::JobContext& context) {
      return studio_.run(settings, context, [&](const std::shared_ptr<const Study>& study) {
        context.publish([this, study] {
          if (study_ && study_->files != study->files) settings_.weights.clear();
          study_ = study;
          moment_ = {};
        });
      });
    };
  }

  void check_output(const program::Paths& inputs,
                    const std::filesystem::path& file) const override {
    if (io::extension(file) != ".binary") return;
    const program::Paths files = BrdfFiles(inputs).materials;
    bool isotropic = true;
    // An inferred material has the symmetry of its database.
    for (std::size_t k = interpolates() ? 0 : 1; k < files.size(); ++k) {
      if (io::extension(files[k]) != ".binary")
        isotropic &= read_material(files[k])->symmetry() == Symmetry::isotropic;
    }
    for (std::size_t k = files.size(); k < 2 && interpolates(); ++k)
      isotropic &= sliders_[k].material().symmetry() == Symmetry::isotropic;
    if (!isotropic)
      throw InputError(file.string() +
                       ": MERL holds only isotropic materials; write this one as UTIA, with .bin");
  }

  std::optional<viewer::Timeline> timeline() override {
    return viewer::Timeline{&time_, study_ && interpolated() != nullptr ? 1 : 0, false, 0.5};
  }

  std::vector<double>* manual_weights() override {
    return interpolates() ? nullptr : &settings_.weights;
  }

  [[nodiscard]] std::vector<View> views() const override {
    const std::vector<std::pair<std::string, std::string>> titles = columns();
    std::vector<View> all;
    for (const Row row : {under_environment, under_lamp, as_lobe}) {
      for (const auto& [label, note] : titles) {
        View& view = all.emplace_back(View{.size = {2.1F, 2.1F, 0}, .band = row, .fills = true});
        if (row == under_environment) std::tie(view.label, view.note) = std::tie(label, note);
        if (row == as_lobe) {
          view = {.solid = true, .size = {1.1F, 1, 1.1F}, .centre = {0, 0.4F, 0}, .band = row};
        } else if (study_->stage.object) {
          view.solid = true;
          view.size = glm::vec3(0.8F);
        }
      }
    }
    for (std::size_t k = 0; k < all.size(); ++k) all[k].timeless = k % titles.size() % 3 == 0;
    all[titles.size()].note = "under a lamp";
    all[2 * titles.size()].note = fmt::format("lobe at {:.0f}°", incidence_);
    // The knob is where the lamp's mirror image is.
    const glm::vec3 half = glm::normalize(lamp() + glm::vec3(0, 0, 1.0001F));
    if (!study_->stage.object) all[titles.size()].handle = glm::vec3(half.x, -half.y, 0);
    return all;
  }

  void draw(int view, const viewer::Frame& frame) override {
    if (!renderer_) renderer_.emplace();
    const int count = static_cast<int>(columns().size());
    const Coat coat = coat_of(view % count, frame.draft);
    if (view / count == as_lobe) {
      const Direction in = direction_at(radians(incidence_), radians(azimuth_));
      return renderer_->draw_lobe(view % count, coat, in, frame);
    }
    Stage stage = study_->stage;
    stage.environment_turn = static_cast<float>(radians(environment_turn_));
    stage.lamp = lamp();
    stage.exposure = static_cast<float>(std::exp2(exposure_));
    renderer_->draw_object(coat, stage, view / count == under_lamp, frame);
  }

  bool drag(int /*view*/, glm::vec3 handle) override {
    const glm::vec2 flat =
        glm::vec2(handle.x, -handle.y) / std::max(glm::length(glm::vec2(handle)) / 0.98F, 1.0F);
    const glm::vec3 way =
        glm::reflect(glm::vec3(0, 0, -1), glm::vec3(flat, std::sqrt(1 - glm::dot(flat, flat))));
    lamp_ = {std::round(glm::degrees(std::atan2(way.x, way.z))),
             std::round(glm::degrees(std::asin(std::clamp(way.y, -1.0F, 1.0F))))};
    return false;
  }

  [[nodiscard]] std::vector<viewer::Card> cards() const override { return study_->cards; }

  void report(program::Json& fields) const override {
    if (const Interpolated* result = interpolated()) {
      const MaterialTable table = result->pair->table(time_);
      const Colour albedo = table.albedo(0);
      fields["isotropic"] = table.symmetry() == Symmetry::isotropic;
      fields["albedo"] = {albedo[0], albedo[1], albedo[2]};
      return;
    }
    const auto& result = std::get<Inferred>(study_->result);
    fields["weights"] = std::vector(result.weights.begin(), result.weights.end());
    fields["psnr"] = result.psnr[1];
    fields["linear_psnr"] = result.psnr[0];
  }

  [[nodiscard]] int exported_view() const override {
    return exported_row_ * static_cast<int>(columns().size()) + 2;
  }
  [[nodiscard]] glm::ivec2 export_size(const Format& format) const override {
    return glm::ivec2(format.kind == Format::Kind::video ? 720 : 1024);
  }

  [[nodiscard]] std::function<void(const Progress&)> save(
      const std::filesystem::path& file) const override {
    const bool symmetric = reciprocal_ || io::extension(file) == ".binary";
    return [file, symmetric, study = study_, time = time_](const Progress&) {
      if (const auto* result = std::get_if<Interpolated>(&study->result))
        return write_material(file, *result->pair->material(time, symmetric));
      const MaterialPointer material = std::get<Inferred>(study->result).material;
      write_material(file, *(symmetric ? reciprocal(material) : material));
    };
  }

 private:
  /// The tables that depend on the time.
  struct Moment {
    std::tuple<double, bool, bool> settings;
    TablePointer ours;
    TablePointer truth;
  };

  [[nodiscard]] bool interpolates() const { return settings_.mode == Mode::interpolate; }
  [[nodiscard]] const Interpolated* interpolated() const {
    return std::get_if<Interpolated>(&study_->result);
  }

  [[nodiscard]] glm::vec3 lamp() const {
    const Direction way = direction_at(radians(90 - lamp_[1]), radians(lamp_[0]));
    return {way.y(), way.z(), way.x()};
  }

  [[nodiscard]] std::vector<std::pair<std::string, std::string>> columns() const {
    if (const Interpolated* result = interpolated()) {
      std::vector<std::pair<std::string, std::string>> all{
          {"A", result->names[0]},
          {"Linear blend", ""},
          {"Transport", study_->complete ? "" : "preview"},
          {"B", result->names[1]}};
      if (result->formulas) all.emplace_back("Truth", "in between");
      return all;
    }
    const auto& psnr = std::get<Inferred>(study_->result).psnr;
    return {{"Samples", ""},
            {"Linear blend", fmt::format("{:.1f} dB", psnr[0])},
            {"Transport", fmt::format("{:.1f} dB", psnr[1])},
            {"All samples", ""}};
  }

  Coat coat_of(int column, bool draft) {
    const Interpolated* result = interpolated();
    if (result == nullptr) return {std::get<Inferred>(study_->result).tables[column]};
    if (column == 0 || column == 3) return {result->ends[column / 3]};
    if (column == 1) return {result->ends[0], result->ends[1], time_};
    const std::tuple wanted(time_, reciprocal_, draft);
    if (moment_.settings != wanted) moment_ = {wanted};
    TablePointer& table = column == 2 ? moment_.ours : moment_.truth;
    if (table) return {table};
    const MaterialInterpolation& pair = draft && result->draft ? *result->draft : *result->pair;
    const GridPointer& grid = pair.grid();
    if (column == 4) {
      const auto& [from, to] = *result->formulas;
      return {table = std::make_shared<MaterialTable>(grid, blend_parameters(from, to, time_))};
    }
    table = std::make_shared<MaterialTable>(pair.table(time_));
    if (reciprocal_) table = std::make_shared<MaterialTable>(grid, *reciprocal(table));
    return {table};
  }

  void declare_method(program::Parameters& table) {
    const auto blending = [this] { return interpolates(); };
    table.section("Method");
    table
        .choice("--mode", "Mode", settings_.mode,
                {{Mode::interpolate, "interpolate", "Blend"}, {Mode::infer, "infer", "Infer"}},
                "Go from one material to another, or infer the first from a few of its samples and "
                "a database of the others.")
        .computed();
    table.number("-t,--time", "", time_, -0.5, 1.5,
                 "0 is A and 1 is B. Beyond them it extrapolates.");
    table
        .number("--bands", "Bands", settings_.interpolation.bands, 1, 4,
                "With 1, all the light moves, and gloss turns to matte by widening. With 3, "
                "highlights move apart from the broad glow.")
        .computed()
        .when(blending);
    table
        .toggle(
            "--reciprocal", "Reciprocal", reciprocal_,
            "Makes the result the same when light and eye change places. MERL files always are.")
        .when(blending);
    table
        .number("--particles", "Particles", settings_.interpolation.particles, 100, 10'000,
                "For each slice and channel. Anisotropic slices get half.")
        .logarithmic()
        .expert()
        .computed()
        .when(blending);
    table
        .number("--remove", "Removed", settings_.removed, 0, 0.95,
                "To infer: the share of the first material's samples that is left out.")
        .computed()
        .when(std::not_fn(blending));
    table
        .number("--blur", "Blur", blur_, 3, 20,
                "To infer: of the barycenter. Less is sharper and slower.")
        .unit("degrees")
        .expert()
        .computed()
        .when(std::not_fn(blending));
    table.weights(
        "--weights", settings_.weights,
        "To infer: one for each material of the database. By default, those that fit best.");
  }

  StudySettings settings_;
  std::array<MaterialSliders, 2> sliders_;
  double time_ = 0.5;
  bool reciprocal_ = false;
  double blur_ = 6;
  double exposure_ = 0;
  double incidence_ = 30;
  double azimuth_ = 180;
  std::array<double, 2> lamp_{-30, 25};
  double environment_turn_ = 0;
  Row exported_row_ = under_environment;

  Studio studio_;  ///< Only jobs touch it.
  std::shared_ptr<const Study> study_;
  Moment moment_;
  std::optional<BrdfRenderer> renderer_;
};

}  // namespace
}  // namespace ot::demo

int main(int argc, char** argv) {
  return ot::viewer::run(std::make_unique<ot::demo::BrdfDemo>(), argc, argv);
}
