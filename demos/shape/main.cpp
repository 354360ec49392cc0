#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "ot/io/output.hpp"
#include "shape/completer.hpp"
#include "shape/controls.hpp"
#include "shape/renderer.hpp"
#include "viewer/weights.hpp"

namespace ot::demo {
namespace {

using viewer::to_glm;
using viewer::View;

constexpr int places = 4;

template <class Values>
std::vector<double> list(const Values& values) {
  return {values.begin(), values.end()};
}

class ShapeDemo final : public viewer::Demo {
 public:
  [[nodiscard]] viewer::Description describe() const override { return ShapeControls::describe(); }
  void declare(program::Parameters& table) override { controls_.declare(table, result_); }

  viewer::Job compute(const viewer::Request& request) override {
    ShapeSettings settings = controls_.settings;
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
    io::check_output(file, {&controls_.settings.mask, 1});
  }

  std::vector<double>* manual_weights() override { return &controls_.settings.weights; }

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
    if (result_->has_cut) all[0].handle = to_glm(Point(controls_.settings.damage.at.data()) / 2);
    for (std::size_t k = 0; k < scene.gallery.members.size(); ++k) {
      const std::string& name = result_->cards[k + 1].name;
      const std::string stem =
          result_->files.empty() ? name : std::filesystem::path(name).stem().string();
      all.push_back(
          solid(scene.gallery.box, fmt::format("{:.0f}%", 100 * result_->fit.weights[k]), stem));
      all.back().band = 2;
      all.back().height = 1.25;
    }
    for (int place = 0; place < places && controls_.slice_axis >= 0; ++place) {
      all.push_back(
          {.note = place == Scene::linear || place == Scene::transport ? "density" : "slice",
           .size = {slice_size(scene, controls_.slice_axis), 0},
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
    renderer_->draw_slice(static_cast<Scene::Place>(view - places - members), controls_.slice_axis,
                          controls_.slice_at, frame);
  }

  [[nodiscard]] int exported_view() const override {
    return static_cast<int>(result_->scene->exhibits.size()) - 1;
  }

  bool drag(int /*view*/, glm::vec3 handle) override {
    const std::array<double, 3> before = controls_.settings.damage.at;
    for (int k = 0; k < 3; ++k)
      controls_.settings.damage.at[k] = std::clamp(std::round(200.0 * handle[k]) / 100, -2.0, 2.0);
    if (controls_.settings.damage.at == std::array<double, 3>{})
      controls_.settings.damage.at = before;
    return controls_.settings.damage.at != before;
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
  void install(const std::shared_ptr<const Completion>& result) {
    if (result_)
      controls_.settings.weights =
          viewer::follow_files(controls_.settings.weights, result_->files, result->files, 1);
    if (controls_.settings.weights.size() + 1 != result->cards.size())
      controls_.settings.weights.clear();
    result_ = result;
  }

  ShapeControls controls_;

  Completer completer_;  ///< Only jobs touch it.
  std::shared_ptr<const Completion> result_;
  std::optional<ShapeRenderer> renderer_;
};

}  // namespace
}  // namespace ot::demo

int main(int argc, char** argv) {
  return ot::viewer::run(std::make_unique<ot::demo::ShapeDemo>(), argc, argv);
}
