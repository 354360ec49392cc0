#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "brdf/analytic.hpp"
#include "brdf/controls.hpp"
#include "brdf/study.hpp"
#include "ot/io/output.hpp"

namespace ot::demo {
namespace {

using viewer::Format;
using viewer::View;

double radians(double degrees) {
  return glm::radians(degrees);
}

class BrdfDemo final : public viewer::Demo {
 public:
  [[nodiscard]] viewer::Description describe() const override { return BrdfControls::describe(); }
  void declare(program::Parameters& table) override { controls_.declare(table, study_); }

  viewer::Job compute(const viewer::Request& request) override {
    StudySettings settings = controls_.settings;
    settings.request = request;
    settings.analytic = {controls_.sliders[0].material(), controls_.sliders[1].material()};
    settings.blur = radians(controls_.blur);
    if (study_ && study_->files != request.inputs) settings.weights.clear();
    return [this, settings](viewer::JobContext& context) {
      return studio_.run(settings, context, [&](const std::shared_ptr<const Study>& study) {
        context.publish([this, study] {
          if (study_ && study_->files != study->files) controls_.settings.weights.clear();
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
    for (std::size_t k = controls_.interpolates() ? 0 : 1; k < files.size(); ++k) {
      if (io::extension(files[k]) != ".binary")
        isotropic &= read_material(files[k])->symmetry() == Symmetry::isotropic;
    }
    for (std::size_t k = files.size(); k < 2 && controls_.interpolates(); ++k)
      isotropic &= controls_.sliders[k].material().symmetry() == Symmetry::isotropic;
    if (!isotropic)
      throw InputError(file.string() +
                       ": MERL holds only isotropic materials; write this one as UTIA, with .bin");
  }

  std::optional<viewer::Timeline> timeline() override {
    return viewer::Timeline{&controls_.time, study_ && interpolated() != nullptr ? 1 : 0, false,
                            0.5};
  }

  std::vector<double>* manual_weights() override {
    return controls_.interpolates() ? nullptr : &controls_.settings.weights;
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
    all[2 * titles.size()].note = fmt::format("lobe at {:.0f}°", controls_.incidence);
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
      const Direction in = direction_at(radians(controls_.incidence), radians(controls_.azimuth));
      return renderer_->draw_lobe(view % count, coat, in, frame);
    }
    Stage stage = study_->stage;
    stage.environment_turn = static_cast<float>(radians(controls_.environment_turn));
    stage.lamp = lamp();
    stage.exposure = static_cast<float>(std::exp2(controls_.exposure));
    renderer_->draw_object(coat, stage, view / count == under_lamp, frame);
  }

  bool drag(int /*view*/, glm::vec3 handle) override {
    const glm::vec2 flat =
        glm::vec2(handle.x, -handle.y) / std::max(glm::length(glm::vec2(handle)) / 0.98F, 1.0F);
    const glm::vec3 way =
        glm::reflect(glm::vec3(0, 0, -1), glm::vec3(flat, std::sqrt(1 - glm::dot(flat, flat))));
    controls_.lamp = {std::round(glm::degrees(std::atan2(way.x, way.z))),
                      std::round(glm::degrees(std::asin(std::clamp(way.y, -1.0F, 1.0F))))};
    return false;
  }

  [[nodiscard]] std::vector<viewer::Card> cards() const override { return study_->cards; }

  void report(program::Json& fields) const override {
    if (const Interpolated* result = interpolated()) {
      const MaterialTable table = result->pair->table(controls_.time);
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
    return controls_.exported_row * static_cast<int>(columns().size()) + 2;
  }
  [[nodiscard]] glm::ivec2 export_size(const Format& format) const override {
    return glm::ivec2(format.kind == Format::Kind::video ? 720 : 1024);
  }

  [[nodiscard]] std::function<void(const Progress&)> save(
      const std::filesystem::path& file) const override {
    const bool symmetric = controls_.reciprocal || io::extension(file) == ".binary";
    return [file, symmetric, study = study_, time = controls_.time](const Progress&) {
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

  [[nodiscard]] const Interpolated* interpolated() const {
    return std::get_if<Interpolated>(&study_->result);
  }

  [[nodiscard]] glm::vec3 lamp() const {
    const Direction way = direction_at(radians(90 - controls_.lamp[1]), radians(controls_.lamp[0]));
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
    if (column == 1) return {result->ends[0], result->ends[1], controls_.time};
    const std::tuple wanted(controls_.time, controls_.reciprocal, draft);
    if (moment_.settings != wanted) moment_ = {wanted};
    TablePointer& table = column == 2 ? moment_.ours : moment_.truth;
    if (table) return {table};
    const MaterialInterpolation& pair = draft && result->draft ? *result->draft : *result->pair;
    const GridPointer& grid = pair.grid();
    if (column == 4) {
      const auto& [from, to] = *result->formulas;
      return {table = std::make_shared<MaterialTable>(grid,
                                                      blend_parameters(from, to, controls_.time))};
    }
    table = std::make_shared<MaterialTable>(pair.table(controls_.time));
    if (controls_.reciprocal) table = std::make_shared<MaterialTable>(grid, *reciprocal(table));
    return {table};
  }

  BrdfControls controls_;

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
