#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "ot/io/output.hpp"
#include "shape/completer.hpp"
#include "shape/renderer.hpp"
#include "shape/samples.hpp"
#include "viewer/weights.hpp"

namespace ot::demo {
namespace {

using viewer::Format;
using viewer::to_glm;
using viewer::View;

constexpr int places = 4;

template <class Values>
std::vector<double> list(const Values& values) {
  return {values.begin(), values.end()};
}

class ShapeDemo final : public viewer::Demo {
 public:
  [[nodiscard]] viewer::Description describe() const override {
    return {
        .usage = {.name = "ot-shape",
                  .summary = "Completes a damaged shape from the barycenter of similar ones that "
                             "fits what is left of it.",
                  .inputs = "PARTIAL SHAPE ...",
                  .inputs_help =
                      "The damaged shape, then whole ones or folders of them: .obj, .off, "
                      ".ply, .stl or .npy voxels, in any units. With none, a sample.",
                  .output_help =
                      "Write the completed shape in the damaged one's coordinates: .obj, "
                      ".ply, .stl, .off or .npy, or a .png of it. Opens no window.",
                  .example = "ot-shape scan.ply chairs/ --resolution 192 -o whole.obj"},
        .title = "Shape",
        .tagline = "Fills in a damaged shape from a family of whole ones.",
        .inputs_title = "Damaged shape and database",
        .input_extensions = shape_extensions(),
        .formats = {{".obj", "The completed shape, as a closed surface.", Format::Kind::data},
                    {".ply", "The same, in a smaller file.", Format::Kind::data},
                    {".stl", "The same, for 3-D printing.", Format::Kind::data},
                    {".off", "", Format::Kind::data},
                    {".npy", "The completed shape, as voxels.", Format::Kind::data},
                    {".png", "A picture of it.", Format::Kind::picture}},
        .uses_device = true,
    };
  }

  void declare(program::Parameters& table) override {
    declare_damage(table);
    table.section("View");
    table.choice(
        "--slice", "Slice", slice_axis_,
        {{-1, "none", "Off"}, {0, "side", "Side"}, {2, "front", "Front"}, {1, "top", "Top"}},
        "Shows the density in a plane through each shape. The missing region is hatched.");
    table
        .number("--slice-at", "Position", slice_at_, 0, 1, "Where that plane is, across the shape.")
        .when([this] { return slice_axis_ >= 0; });
    declare_placement(table);
    table.section("Transport");
    table.weights("--weights", settings_.weights,
                  "One for each whole shape. By default, those that fit best.");
    table
        .number("--resolution", "Resolution", settings_.family.resolution, 16, 1024,
                "Along the longest side. By default 128, or that of voxel grids of one size.")
        .unit("cells")
        .logarithmic()
        .expert()
        .computed();
    table
        .number("--blur", "Blur", settings_.family.blur, 0.5, 4,
                "Higher is smoother and faster, and loses thin parts.")
        .unit("cells")
        .logarithmic()
        .expert()
        .computed();
  }

  viewer::Job compute(const viewer::Request& request) override {
    ShapeSettings settings = settings_;
    settings.request = request;
    settings.files = request.inputs;
    settings.family.device = request.device;
    settings.family.memory_limit = program::memory_limit();
    if (result_)
      settings.weights = viewer::follow_files(settings.weights, result_->files, request.inputs, 1);
    return [this, settings](viewer::JobContext& context) {
      return completer_.run(settings, context,
                            [&](const std::shared_ptr<const Completion>& result) {
                              context.publish([this, result] { install(result); });
                            });
    };
  }

  void check_output(const program::Paths& /*inputs*/,
                    const std::filesystem::path& file) const override {
    io::check_output(file, {&settings_.mask, 1});
  }

  std::vector<double>* manual_weights() override { return &settings_.weights; }

  [[nodiscard]] std::vector<View> views() const override {
    const Scene& scene = *result_->scene;
    const auto solid = [](const Box& box, std::string label, std::string note) {
      return View{std::move(label), std::move(note), true, to_glm(box.sizes()),
                  to_glm(box.center())};
    };
    if (scene.gallery.members.empty())
      return {solid(scene.box, "Damaged shape", "add whole shapes like it")};
    const auto score = [&](int method) {
      if (!result_->complete) return std::string("preview");
      return result_->overlaps ? fmt::format("IoU {:.2f}", (*result_->overlaps)[method]) : "";
    };
    std::vector<View> all{solid(scene.box, "Damaged", result_->has_cut ? "drag the knob" : ""),
                          solid(scene.box, "Euclidean projection", score(1)),
                          solid(scene.box, "Transport projection", ""),
                          solid(scene.box, "Completed", score(0))};
    all[0].height = 2.5;
    if (result_->has_cut) all[0].handle = to_glm(Point(settings_.damage.at.data()) / 2);
    for (std::size_t k = 0; k < scene.gallery.members.size(); ++k) {
      const std::string& name = result_->cards[k + 1].name;
      const std::string stem =
          result_->files.empty() ? name : std::filesystem::path(name).stem().string();
      all.push_back(
          solid(scene.gallery.box, fmt::format("{:.0f}%", 100 * result_->fit.weights[k]), stem));
      all.back().band = 2;
      all.back().height = 1.25;
    }
    for (int place = 0; place < places && slice_axis_ >= 0; ++place) {
      all.push_back(
          {.note = place == Scene::linear || place == Scene::transport ? "density" : "slice",
           .size = {slice_size(scene, slice_axis_), 0},
           .band = 1,
           .height = 1.4F,
           .fills = true});
    }
    return all;
  }

  void draw(int view, const viewer::Frame& frame) override {
    if (!renderer_) renderer_.emplace();
    renderer_->show(result_->scene);
    const int members = static_cast<int>(result_->scene->gallery.members.size());
    if (view < places) return renderer_->draw_exhibit(static_cast<Scene::Place>(view), frame);
    if (view < places + members) return renderer_->draw_member(view - places, frame);
    renderer_->draw_slice(static_cast<Scene::Place>(view - places - members), slice_axis_,
                          slice_at_, frame);
  }

  [[nodiscard]] int exported_view() const override {
    return static_cast<int>(result_->scene->exhibits.size()) - 1;
  }

  bool drag(int /*view*/, glm::vec3 handle) override {
    const std::array<double, 3> before = settings_.damage.at;
    for (int k = 0; k < 3; ++k)
      settings_.damage.at[k] = std::clamp(std::round(200.0 * handle[k]) / 100, -2.0, 2.0);
    if (settings_.damage.at == std::array<double, 3>{}) settings_.damage.at = before;
    return settings_.damage.at != before;
  }

  [[nodiscard]] std::vector<viewer::Card> cards() const override { return result_->cards; }

  void report(program::Json& fields) const override {
    const ShapeFit& fit = result_->fit;
    const Lattice& lattice = result_->solid.lattice;
    fields["weights"] = list(fit.weights);
    fields["loss"] = fit.loss;
    fields["pose"] = {{"scale", fit.pose.scale}, {"shift", list(fit.pose.shift)}};
    fields["grid"] = {{"shape", std::vector(lattice.size.begin(), lattice.size.end())},
                      {"origin", list(lattice.origin)},
                      {"step", lattice.step}};
    if (const auto& overlaps = result_->overlaps) {
      fields["iou"] = {{"transport", (*overlaps)[0]},
                       {"euclidean", (*overlaps)[1]},
                       {"nearest", (*overlaps)[2]}};
    }
  }

  [[nodiscard]] std::function<void(const Progress&)> save(
      const std::filesystem::path& file) const override {
    return [file, result = result_](const Progress&) { write_solid(file, result->solid); };
  }

 private:
  void declare_damage(program::Parameters& table) {
    Damage& damage = settings_.damage;
    const auto cuts = [this] { return result_ && result_->has_cut; };
    table.section("Damage");
    table.file(
        "--mask", settings_.mask,
        "Where PARTIAL was observed: .npy of its shape, or a closed mesh around that region. "
        "With no mask and no cut, the region is estimated.");
    table
        .choice(
            "--cut", "Cut", damage.tool,
            {{Tool::automatic, "auto", "Sample only"},
             {Tool::none, "none", "None"},
             {Tool::plane, "plane", "Plane"},
             {Tool::sphere, "sphere", "Sphere"}},
            "Cuts a part from the first shape, to see how well it is filled in. By default only "
            "the sample is cut.")
        .computed();
    table
        .number("--cut-share", "Share", damage.share, 0.02, 0.7,
                "How much of the volume the cut takes.")
        .computed()
        .when(cuts);
    table.point(
        "--cut-at", damage.at, -2, 2,
        "The sphere's centre, or the side that the plane takes: with y up, from the shape's "
        "centre, in halves of its longest side.");
    table
        .toggle("--blind", "Blind", damage.blind,
                "Keeps the cut and the mask from the fit, which then finds the missing region as "
                "it does for a scan.")
        .computed()
        .expert()
        .when(cuts);
    table
        .number("--sample", "Sample", settings_.sample, 1, sample_count,
                "Which chair of the sample is the damaged one.")
        .computed()
        .expert()
        .when([this] { return result_ && result_->files.empty(); });
  }

  void declare_placement(program::Parameters& table) {
    const std::vector<program::Option<Up>> axes = viewer::up_options();
    table.section("Placement");
    table
        .choice("--up", "Up", settings_.damage.up, axes,
                "The axis that points up in the damaged shape.")
        .expert()
        .computed();
    table
        .choice("--database-up", "Database up", settings_.database_up, axes,
                "The axis that points up in the whole shapes.")
        .expert()
        .computed();
    table
        .number("--turn", "Turn", settings_.turn, -180, 180,
                "Turns the database about the vertical, to face as the damaged shape does.")
        .unit("degrees")
        .expert()
        .computed();
    table
        .choice("--align", "Align", settings_.family.keeps_coordinates,
                {{false, "fit", "Fit"}, {true, "none", "None"}},
                "Fit the position and scale, or leave every shape where it is.")
        .expert()
        .computed();
    for (int k = 0; k < 3; ++k) {
      const char axis = static_cast<char>('x' + k);
      table
          .number(fmt::format("--move-{}", axis), fmt::format("Move {}", axis), settings_.move[k],
                  -0.5, 0.5,
                  "Corrects the fitted position, with y up, in lengths of the damaged shape.")
          .expert()
          .computed();
    }
    table.number("--resize", "Resize", settings_.resize, 0.5, 2, "Corrects the fitted scale.")
        .logarithmic()
        .expert()
        .computed();
  }

  void install(const std::shared_ptr<const Completion>& result) {
    if (result_)
      settings_.weights = viewer::follow_files(settings_.weights, result_->files, result->files, 1);
    if (settings_.weights.size() + 1 != result->cards.size()) settings_.weights.clear();
    result_ = result;
  }

  ShapeSettings settings_;
  int slice_axis_ = 0;
  double slice_at_ = 0.5;

  Completer completer_;  ///< Only jobs touch it.
  std::shared_ptr<const Completion> result_;
  std::optional<ShapeRenderer> renderer_;
};

}  // namespace
}  // namespace ot::demo

int main(int argc, char** argv) {
  return ot::viewer::run(std::make_unique<ot::demo::ShapeDemo>(), argc, argv);
}
