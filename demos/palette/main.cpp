#include <algorithm>
#include <nlohmann/json.hpp>

#include "ot/io/image.hpp"
#include "palette/files.hpp"
#include "palette/renderer.hpp"
#include "viewer/weights.hpp"

namespace ot::demo {
namespace {

using viewer::Format;

class PaletteDemo final : public viewer::Demo {
 public:
  [[nodiscard]] viewer::Description describe() const override {
    return {
        .usage = {.name = "ot-palette",
                  .summary = "Regrades a photo to the barycenter of the references' palettes that "
                             "is closest to its own.",
                  .inputs = "PHOTO REFERENCE ...",
                  .inputs_help = "A photo or a folder of photos, then pictures or folders of them "
                                 "whose colours to take. With none, a sample.",
                  .output_help = "Write .png or .jpg at full resolution, a .cube look-up table, or "
                                 "a folder of all the photos. Opens no window.",
                  .example = "ot-palette photo.jpg autumn/ --strength 0.8 -o graded.png"},
        .title = "Palette",
        .tagline = "Regrades a photo to the blend of reference looks that suits it best.",
        .inputs_title = "Photo and references",
        .input_extensions = io::image_extensions(),
        .formats = {{".png", "The photo at full resolution, with its bit depth and alpha.",
                     Format::Kind::data},
                    {".jpg", "The photo at full resolution.", Format::Kind::data},
                    {".jpeg", "", Format::Kind::data},
                    {".hdr", "", Format::Kind::data},
                    {".cube", "The grade as a 3-D look-up table, for video editors.",
                     Format::Kind::data},
                    {"", "", Format::Kind::data}},
        .first_input_is_batch = true,
        .uses_device = true,
    };
  }

  void declare(program::Parameters& table) override {
    PaletteOptions& options = settings_.options;
    table.section("Grade");
    table.number("--strength", "Strength", strength_, 0, 1,
                 "How far the colours move: 0 leaves the photo as it is.");
    table
        .number("--smoothness", "Smoothness", options.smoothness, 0.25, 4,
                "Higher keeps skies and skin clean. Lower follows the palette more closely, and "
                "can bring out noise.")
        .logarithmic()
        .computed();
    table
        .toggle("--harmonise", "Harmonise", settings_.harmonises,
                "All the files are photos, and each is regraded to their common barycenter.")
        .computed();
    table
        .choice(
            "--method", "Method", settings_.method,
            {{Method::barycenter, "barycenter", "Entropic"},
             {Method::exact, "exact", "Exact"},
             {Method::sliced, "sliced", "Sliced"},
             {Method::partial, "partial", "Partial sliced"},
             {Method::gaussian, "gaussian", "Gaussian"}},
            "All but the first are for one reference. Exact and sliced match the whole palette, "
            "partial leaves out "
            "colours that do not suit the photo, and Gaussian matches only the mean and spread.")
        .computed()
        .when([this] { return grade_ && (grade_->only_reference || grade_->harmonised); });
    table
        .number("--share", "Share", settings_.share, 0.05, 1,
                "With --method partial: how much of the reference's palette is used.")
        .computed()
        .is_for("--method partial", [this] { return settings_.method == Method::partial; });
    table.weights("--weights", options.weights,
                  "One for each reference. By default, those that suit the photo best.");
    table.section("Transport");
    table
        .number("--bins", "Bins", options.bins, 16, 192,
                "A side of the colour histograms. 32 is nearly as good as 128, and far faster.")
        .expert()
        .computed();
    table.number("--blur", "Blur", blur_, 2, 40, "Colours closer than about this are moved alike.")
        .unit("levels")
        .logarithmic()
        .expert()
        .computed();
    table
        .number("--directions", "Directions", settings_.directions, 3, 3000,
                "How many slices the sliced methods take.")
        .logarithmic()
        .expert()
        .computed();
    table.section("View");
    table
        .number("--wipe", "Wipe", wipe_, 0, 1,
                "How much of the view shows the photo as it was. You can also drag the line.")
        .expert();
  }

  viewer::Job compute(const viewer::Request& request) override {
    GradeSettings settings = settings_;
    settings.files = request.inputs;
    settings.wants_views = request.wants_views;
    settings.watched = request.wants_preview;
    settings.options.device = request.device;
    settings.options.blur = blur_ / 255;
    settings.options.weights = weights_for(request.inputs);
    return [this, settings](viewer::JobContext& context) {
      return grader_.run(settings, context, [&](const std::shared_ptr<const Grade>& grade) {
        context.publish([this, grade] { install(grade); });
      });
    };
  }

  void check_output(const program::Paths& inputs,
                    const std::filesystem::path& file) const override {
    check_destination(inputs, settings_.harmonises, file);
  }

  std::vector<double>* manual_weights() override { return &settings_.options.weights; }

  [[nodiscard]] std::vector<viewer::View> views() const override {
    const glm::vec3 sheet(sheet_size(grade_->photo->content, grade_->photo->content), 0);
    const auto cloud = [](const char* label, const char* note) {
      return viewer::View{.label = label,
                          .note = note,
                          .solid = true,
                          .size = glm::vec3(1.08F),
                          .band = 1,
                          .height = 0.72F};
    };
    if (grade_->harmonised) {
      return {{"Harmonised", "", false, sheet, {}, &wipe_},
              {"The set", "before and after", false, sheet},
              cloud("Photo's palette", ""),
              cloud("Common palette", "")};
    }
    if (references() == 0) return {{"Photo", "add pictures whose colours you like", false, sheet}};
    const viewer::View graded{
        "Optimal transport", grade_->complete ? "" : "preview", false, sheet, {}, &wipe_};
    if (references() == 1)
      return {graded,
              {"Reference", "", false, sheet},
              cloud("Photo's palette", ""),
              cloud("Reference's palette", "")};
    return {graded,
            {"Linear blend", "same weights", false, sheet},
            cloud("Photo's palette", ""),
            cloud("Barycenter", "one new look"),
            cloud("Linear blend", "all looks at once")};
  }

  void draw(int view, const viewer::Frame& frame) override {
    if (!renderer_) renderer_.emplace();
    renderer_->show(grade_);
    if (view >= 2) return renderer_->draw_cloud(view - 2, frame);
    if (view == 1 && grade_->harmonised) return renderer_->draw_set(strength_, frame);
    if (view == 1 && references() == 1) return renderer_->draw_reference(frame);
    renderer_->draw_photo(view == 1, strength_, view == 0 ? wipe_ : 0, frame);
  }

  [[nodiscard]] std::vector<viewer::Card> cards() const override { return grade_->cards; }

  void report(program::Json& fields) const override {
    fields["weights"] = grade_->photos[0].regrade.weights;
    if (grade_->photos.size() == 1) return;
    for (const auto& [file, regrade] : grade_->photos) {
      fields["photos"].push_back({{"file", file.string()}, {"weights", regrade.weights}});
    }
  }

  [[nodiscard]] std::function<void(const Progress&)> save(
      const std::filesystem::path& file) const override {
    return [file, grade = grade_, strength = strength_](const Progress& progress) {
      write_grade(*grade, strength, file, progress);
    };
  }

 private:
  [[nodiscard]] std::size_t references() const { return grade_->cards.size() - 1; }

  [[nodiscard]] std::vector<double> weights_for(const program::Paths& files) const {
    return viewer::follow_files(settings_.options.weights, grade_ ? grade_->files : files, files,
                                1);
  }

  void install(const std::shared_ptr<const Grade>& grade) {
    settings_.options.weights = weights_for(grade->files);
    grade_ = grade;
    if (settings_.options.weights.size() != references()) settings_.options.weights.clear();
    if (grade->harmonised && settings_.method == Method::barycenter)
      settings_.method = Method::sliced;
    if (references() != 1 && !grade->harmonised) settings_.method = Method::barycenter;
  }

  GradeSettings settings_;
  double strength_ = 1;
  double blur_ = 8;
  mutable double wipe_ = 0.4;  ///< The viewer moves it through a `View`.

  Grader grader_;  ///< Only jobs touch it.
  std::shared_ptr<const Grade> grade_;
  std::optional<PaletteRenderer> renderer_;
};

}  // namespace
}  // namespace ot::demo

int main(int argc, char** argv) {
  return ot::viewer::run(std::make_unique<ot::demo::PaletteDemo>(), argc, argv);
}
