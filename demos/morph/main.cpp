#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "morph/builder.hpp"
#include "morph/controls.hpp"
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
  [[nodiscard]] viewer::Description describe() const override { return MorphControls::describe(); }
  void declare(program::Parameters& table) override { controls_.declare(table, scene_); }

  viewer::Job compute(const viewer::Request& request) override {
    wake_ = request.wake;
    MorphSettings settings = controls_.settings;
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
    return viewer::Timeline{&controls_.time, shapes == 2 ? 1 : shapes, shapes == 3, 0,
                            !controls_.weights.empty()};
  }

  void follow_time() override { controls_.weights.clear(); }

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
    if (input >= 0) return renderer_->draw_input(scene_, input, controls_.style, frame);
    if (main[view] == Show::surface)
      return renderer_->draw_transport(scene_, weights(), controls_.style, frame);
    if (main[view] == Show::blend) return renderer_->draw_blend(scene_, weights(), frame);
    renderer_->draw_cells(scene_, weights(), controls_.style, controls_.cell_style, frame);
  }

  void refresh() override {
    if (renderer_) renderer_->refresh();
  }

  bool drag(int /*view*/, glm::vec3 handle) override {
    controls_.weights = viewer::weights_at(handle, 3);
    for (double& weight : controls_.weights) weight = std::round(weight * 1000) / 1000;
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
    return [file, scene = scene_, now = weights(),
            frames = controls_.frames](const Progress& progress) {
      if (io::frame_path(file, 1)) return write_sequence(file, *scene, frames, progress);
      io::write_mesh(file, surface_at(*scene, now));
    };
  }

 private:
  /// Before any work.
  void check_blend(const viewer::Request& request) const {
    const std::size_t shapes = request.inputs.empty()
                                   ? sample_sources(controls_.settings.sample).size()
                                   : std::max<std::size_t>(request.inputs.size(), 2);
    program::check_weights(controls_.weights, shapes, "shapes");
    if (shapes == 2 && controls_.time > 1)
      throw InputError(
          fmt::format("--time takes a number from 0 to 1 with two shapes, not {}", controls_.time));
  }

  void install(const ScenePointer& scene) {
    const bool recounted = scene_ ? scene_->count() != scene->count()
                                  : controls_.time < 0 && controls_.weights.empty();
    if (recounted) controls_.weights.assign(scene->count() == 3 ? 3 : 0, 1);
    if (recounted || controls_.time < 0) controls_.time = 0.5;
    scene_ = scene;
  }

  [[nodiscard]] glm::vec3 weights() const {
    if (controls_.weights.empty()) return weights_at_time(controls_.time, scene_->count());
    const glm::dvec3 given(controls_.weights[0], controls_.weights[1],
                           controls_.weights.size() > 2 ? controls_.weights[2] : 0);
    return given / (given.x + given.y + given.z);
  }

  [[nodiscard]] std::vector<Show> shown() const {
    std::vector<Show> all{controls_.view == 1 ? Show::cells : Show::surface};
    if (controls_.view == 2) all.push_back(Show::cells);
    if (controls_.compare) all.push_back(Show::blend);
    return all;
  }

  MorphControls controls_;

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
