#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "morph/builder.hpp"
#include "morph/renderer.hpp"
#include "ot/io/mesh.hpp"
#include "ot/io/numbered.hpp"
#include "viewer/polygon.hpp"

namespace ot::demo {
namespace {

using viewer::Format;
using viewer::to_glm;
using viewer::View;

enum class Show { surface, cells, blend };

/// Three shapes are visited in a loop.
glm::vec3 weights_at_time(double time, int shapes) {
  const int step = std::clamp(static_cast<int>(time), 0, shapes == 2 ? 0 : 2);
  glm::vec3 weights(0);
  weights[(step + 1) % 3] = static_cast<float>(std::clamp(time - step, 0.0, 1.0));
  weights[step] = 1 - weights[(step + 1) % 3];
  return weights;
}

Mesh surface_at(const Scene& scene, glm::vec3 weights) {
  Mesh mesh = scene.morph.at(scene.to_weights(weights)).surface();
  if (mesh.triangles.empty())
    throw InputError("the shapes are too thin to leave a surface there; raise --cells");
  return mesh;
}

void write_sequence(const std::filesystem::path& pattern, const Scene& scene, int frames,
                    const Progress& progress) {
  io::NumberedFiles files(pattern, scene.files);
  for (int k = 0; k < frames; ++k) {
    if (progress.cancelled()) return;
    progress.report(1.0 * k / frames, "Writing");
    const double time = scene.count() == 2 ? k / (frames - 1.0) : 3.0 * k / frames;
    const Mesh mesh = surface_at(scene, weights_at_time(time, scene.count()));
    files.add(io::encode_mesh(mesh, io::extension(pattern)));
  }
  files.commit();
}

class MorphDemo final : public viewer::Demo {
 public:
  [[nodiscard]] viewer::Description describe() const override {
    constexpr auto data = Format::Kind::data;
    return {
        .usage = {.name = "ot-morph",
                  .summary =
                      "Morphs shapes of any genus into each other, along matched power cells.",
                  .inputs = "A B [C]",
                  .inputs_help =
                      "Meshes in any units (.obj, .off, .ply, .stl), or pictures of flat "
                      "shapes. One alone becomes a ball. With none, a sample.",
                  .output_help =
                      "Write the surface at --time in A's units as .obj, .ply, .stl or "
                      ".off, a sequence such as frames/%04d.obj, a .png, or the whole morph "
                      "as .mp4, .gif or frames/%04d.png. Opens no window.",
                  .example = "ot-morph cow.obj duck.stl -t 0.4 --cells 20000 -o between.obj"},
        .title = "Morph",
        .tagline = "Moves a shape's volume to another, tearing and joining where it must.",
        .inputs_title = "Shapes",
        .input_extensions = figure_extensions(),
        .formats = {{".obj", "The closed surface. With %04d in the name, a sequence.", data, true},
                    {".ply", "The same, in a smaller file.", data, true},
                    {".stl", "The same, for 3-D printing.", data, true},
                    {".off", "", data, true},
                    {".png", "A picture of the first view.", Format::Kind::picture},
                    {".mp4", "The whole morph.", Format::Kind::video},
                    {".gif", "The whole morph.", Format::Kind::video}},
    };
  }

  void declare(program::Parameters& table) override {
    table.section("Morph");
    table
        .choice("--sample", "Sample", settings_.sample,
                {{Sample::torus, "torus", "Torus"},
                 {Sample::animals, "animals", "Animals"},
                 {Sample::knot, "knot", "Knot"},
                 {Sample::three, "three", "Three"},
                 {Sample::flat, "flat", "Flat"}},
                "What is shown with no files: a sphere and a torus, real models, three shapes, or "
                "flat ones.")
        .computed()
        .when([this] { return !scene_ || scene_->files.empty(); });
    table.number("-t,--time", "", time_, 0, 3,
                 "0 is A and 1 is B; with three shapes 2 is C, and 3 is A again. By default, the "
                 "middle of all.");
    table.weights("--weights", weights_, "One for each shape. They override --time.");
    table
        .number("--cells", "Cells", settings_.cells, 1, 200'000,
                "How many pieces of equal volume travel. More follow thin parts and tears more "
                "closely.")
        .logarithmic()
        .computed();
    table
        .number("--rounds", "Rounds", settings_.rounds, 0, 30,
                "How often each shape's cells adapt to the other's. More give cleaner tears.")
        .expert()
        .computed();
    table
        .number("--detail", "Detail", settings_.detail, 32, MorphShape::max_detail,
                "Samples of the surface along a shape's diagonal.")
        .logarithmic()
        .expert()
        .computed();
    table
        .number("--frames", "Meshes", frames_, 2, 10'000,
                "How many a numbered sequence of meshes has.")
        .logarithmic()
        .expert();
    declare_view(table);
    declare_placement(table);
  }

  viewer::Job compute(const viewer::Request& request) override {
    wake_ = request.wake;
    MorphSettings settings = settings_;
    settings.request = request;
    if (!scene_) check_blend(request);
    return [this, settings](viewer::JobContext& context) {
      return builder_.run(settings, context, [&](const ScenePointer& scene) {
        context.publish([this, scene] { install(scene); });
      });
    };
  }

  std::optional<viewer::Timeline> timeline() override {
    const int shapes = scene_ ? scene_->count() : 0;
    return viewer::Timeline{&time_, shapes == 2 ? 1 : shapes, shapes == 3, 0, !weights_.empty()};
  }

  void follow_time() override { weights_.clear(); }

  [[nodiscard]] std::vector<View> views() const override {
    std::vector<View> all;
    const auto add = [&](std::string label, std::string note, const Box& box) -> View& {
      const glm::vec3 size = to_glm(box.sizes());
      return all.emplace_back(View{std::move(label), std::move(note), !scene_->flat(),
                                   scene_->flat() ? size + 0.12F : size, to_glm(box.center())});
    };
    const std::string note = scene_->complete ? "" : "preview";
    for (const Show show : shown()) {
      View& view = show == Show::blend
                       ? add("Blend of distances", "", scene_->box)
                       : add(show == Show::cells ? "Power cells" : "Transport", note, scene_->box);
      view.height = 2.8F;
      if (renderer_ && show != Show::cells)
        view.edition = renderer_->edition(show == Show::blend ? MorphRenderer::blend
                                                              : MorphRenderer::transport);
      view.has_edges = show == Show::cells;
    }
    for (int k = 0; k < scene_->count(); ++k) {
      View& view = add(fmt::format("{:.0f}%", 100 * weights()[k]), scene_->cards[k].name,
                       scene_->morph.shapes()[k].placed_bounds().transformed(scene_->to_view));
      view.band = 1;
      if (renderer_) view.edition = renderer_->edition(MorphRenderer::first_input + k);
      view.timeless = view.fills = true;
    }
    if (scene_->count() == 3) {
      const glm::vec3 now = weights();
      all.push_back({.label = "Weights",
                     .note = "drag the knob",
                     .size = {3.1F, 1.75F, 0},
                     .band = 1,
                     .timeless = true,
                     .handle = glm::vec3(viewer::place_of({now.x, now.y, now.z}), 0)});
    }
    return all;
  }

  void draw(int view, const viewer::Frame& frame) override {
    if (!renderer_) renderer_.emplace(wake_);
    const std::vector<Show> main = shown();
    const int input = view - static_cast<int>(main.size());
    if (input == 3) return renderer_->draw_triangle(*scene_, frame);
    if (input >= 0) return renderer_->draw_input(scene_, input, style_, frame);
    if (main[view] == Show::surface)
      return renderer_->draw_transport(scene_, weights(), style_, frame);
    if (main[view] == Show::blend) return renderer_->draw_blend(scene_, weights(), frame);
    renderer_->draw_cells(scene_, weights(), style_, cell_style_, frame);
  }

  void refresh() override {
    if (renderer_) renderer_->refresh();
  }

  bool drag(int /*view*/, glm::vec3 handle) override {
    weights_ = viewer::weights_at(handle, 3);
    for (double& weight : weights_) weight = std::round(weight * 1000) / 1000;
    return false;
  }

  [[nodiscard]] std::vector<viewer::Card> cards() const override { return scene_->cards; }

  void report(program::Json& fields) const override {
    const Vector now = scene_->to_weights(weights());
    fields["weights"] = std::vector(now.begin(), now.end());
    fields["cost"] = scene_->morph.cost();
    fields["cells"] = scene_->morph.matching().sides[0].sites.rows();
    for (const MorphShape& shape : scene_->morph.shapes()) {
      fields["shapes"].push_back(
          {{"centroid", std::vector(shape.centre.begin(), shape.centre.end())},
           {"volume", std::pow(shape.size, shape.dimension())}});
    }
  }

  [[nodiscard]] glm::ivec2 export_size(const Format& format) const override {
    return format.extension == ".gif" ? glm::ivec2(640, 480) : glm::ivec2(1280, 960);
  }

  [[nodiscard]] std::function<void(const Progress&)> save(
      const std::filesystem::path& file) const override {
    return [file, scene = scene_, now = weights(), frames = frames_](const Progress& progress) {
      if (io::frame_path(file, 1)) return write_sequence(file, *scene, frames, progress);
      io::write_mesh(file, surface_at(*scene, now));
    };
  }

 private:
  void declare_view(program::Parameters& table) {
    const auto has_cells = [this] { return view_ != 0; };
    table.section("View");
    table.choice("--view", "Show", view_,
                 {{0, "surface", "Surface"}, {1, "cells", "Cells"}, {2, "both", "Both"}},
                 "The smooth surface, or the power cells that carry it.");
    table
        .number("--explode", "Explode", cell_style_.explode, 0, 2,
                "Parts the cells from each other.")
        .when(has_cells);
    table
        .number("--cut", "Cut away", cell_style_.cut, 0, 1,
                "Takes this share of the cells' depth from the front.")
        .when([this, has_cells] { return has_cells() && !(scene_ && scene_->flat()); });
    table.toggle("--colours", "Colours", style_.coloured,
                 "Each piece keeps the colour that it has in the first shape.");
    table.toggle("--tears", "Tears", style_.tears,
                 "Marks in red the surface that is inside another shape: where it tears or joins.");
    table.toggle("--compare", "Compare", compare_,
                 "Shows the blend of the shapes' distance fields, in which nothing travels.");
    table
        .choice("--up", "Up", settings_.up, viewer::up_options(),
                "The axis that points up in the first shape.")
        .expert()
        .computed();
  }

  void declare_placement(program::Parameters& table) {
    table.section("Placement");
    table
        .choice("--align", "Align", settings_.alignment,
                {{Alignment::size, "size", "Same size"},
                 {Alignment::volume, "volume", "Same volume"},
                 {Alignment::centre, "centre", "Centre only"},
                 {Alignment::none, "none", "None"}},
                "Moves the later shapes to the first one's centre and scales them to it, or leaves "
                "them where they are.")
        .computed();
    table
        .number("--apart", "Apart", settings_.apart, -4, 4,
                "Then moves each along x, by this many lengths of the first shape.")
        .computed();
    for (int shape = 0; shape < 2; ++shape) {
      for (const int axis : {1, 0, 2}) {
        const std::string which = shape == 0 ? "" : "-c";
        program::Parameter& turn =
            table
                .number(fmt::format("--turn{}-{}", which, "xyz"[axis]),
                        fmt::format("Turn {} {}", "BC"[shape], "xyz"[axis]),
                        settings_.turns[shape][axis], -180, 180,
                        fmt::format("Turns the {} shape about this axis. Flat shapes turn about z.",
                                    shape == 0 ? "second" : "third"))
                .unit("degrees")
                .computed()
                .when([=, this] {
                  return scene_ && shape + 1 < scene_->count() && (axis == 2 || !scene_->flat());
                });
        if (shape > 0) turn.expert();
      }
    }
  }

  /// Before any work.
  void check_blend(const viewer::Request& request) const {
    const std::size_t shapes = request.inputs.empty()
                                   ? sample_sources(settings_.sample).size()
                                   : std::max<std::size_t>(request.inputs.size(), 2);
    program::check_weights(weights_, shapes, "shapes");
    if (shapes == 2 && time_ > 1)
      throw InputError(
          fmt::format("--time takes a number from 0 to 1 with two shapes, not {}", time_));
  }

  void install(const ScenePointer& scene) {
    const bool recounted =
        scene_ ? scene_->count() != scene->count() : time_ < 0 && weights_.empty();
    if (recounted) weights_.assign(scene->count() == 3 ? 3 : 0, 1);
    if (recounted || time_ < 0) time_ = 0.5;
    scene_ = scene;
  }

  [[nodiscard]] glm::vec3 weights() const {
    if (weights_.empty()) return weights_at_time(time_, scene_->count());
    const glm::dvec3 given(weights_[0], weights_[1], weights_.size() > 2 ? weights_[2] : 0);
    return given / (given.x + given.y + given.z);
  }

  [[nodiscard]] std::vector<Show> shown() const {
    std::vector<Show> all{view_ == 1 ? Show::cells : Show::surface};
    if (view_ == 2) all.push_back(Show::cells);
    if (compare_) all.push_back(Show::blend);
    return all;
  }

  MorphSettings settings_;
  double time_ = -1;
  std::vector<double> weights_;  ///< If there are any, they count and the time does not.
  int frames_ = 31;
  int view_ = 0;
  bool compare_ = true;
  Style style_;
  CellStyle cell_style_;

  SceneBuilder builder_;  ///< Only jobs touch it.
  ScenePointer scene_;
  std::function<void()> wake_;
  std::optional<MorphRenderer> renderer_;
};

}  // namespace
}  // namespace ot::demo

int main(int argc, char** argv) {
  return ot::viewer::run(std::make_unique<ot::demo::MorphDemo>(), argc, argv);
}
