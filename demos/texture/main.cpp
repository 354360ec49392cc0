#include <nlohmann/json.hpp>

#include "ot/io/image.hpp"
#include "texture/loom.hpp"
#include "viewer/picture_renderer.hpp"
#include "viewer/polygon.hpp"
#include "viewer/weights.hpp"

namespace ot::demo {
namespace {

using viewer::Format;

class TextureDemo final : public viewer::Demo {
 public:
  [[nodiscard]] viewer::Description describe() const override {
    return {
        .usage = {.name = "ot-texture",
                  .summary = "Mixes textures by the Radon barycenter of their spectra.",
                  .inputs = "A B ...",
                  .inputs_help =
                      "Pictures of fine, even textures, of any sizes. With none, a sample.",
                  .output_help = "Write a seamless tile as .png or .jpg. Opens no window.",
                  .example =
                      "ot-texture oak.jpg denim.jpg --weights 0.3,0.7 --size 1024x512 -o mix.png"},
        .title = "Textures",
        .tagline = "Mixes textures by moving their frequencies.",
        .inputs_title = "Exemplars",
        .input_extensions = io::image_extensions(),
        .formats = {{".png", "A seamless tile.", Format::Kind::data},
                    {".jpg", "The same, compressed.", Format::Kind::data},
                    {".jpeg", "", Format::Kind::data}},
        .equal_weights = true,
    };
  }

  void declare(program::Parameters& table) override {
    table.section("Mix");
    table.weights("--weights", settings_.weights,
                  "One for each exemplar. By default they are equal.");
    table
        .toggle("--paint", "Paint", settings_.paints,
                "Adds an exemplar whose spectrum you paint. Turn it off and on to start afresh.")
        .computed();
    table.weights(
        "--spots", settings_.spots,
        "Paints spots: x,y,x,y,... from 0 to 1 across a spectrum that spans half a cycle a pixel.");
    table.size("--size", settings_.size, 1, TextureMixer::max_side,
               "Of the tile. By default, that of the largest exemplar.");
  }

  viewer::Job compute(const viewer::Request& request) override {
    if (!settings_.paints && result_) settings_.spots.clear();
    settings_.paints |= !settings_.spots.empty();
    Settings settings = settings_;
    settings.request = request;
    if (result_)
      settings.weights = viewer::follow_files(settings.weights, result_->files, request.inputs, 0);
    return [this, settings](viewer::JobContext& context) {
      return loom_.run(settings, context, [&](const Result& result) {
        context.publish([this, result] {
          if (result_)
            settings_.weights =
                viewer::follow_files(settings_.weights, result_->files, result.files, 0);
          if (settings_.weights.size() != result.weights.size()) settings_.weights.clear();
          result_ = result;
        });
      });
    };
  }

  std::vector<double>* manual_weights() override { return &settings_.weights; }

  [[nodiscard]] std::vector<viewer::View> views() const override {
    std::vector<viewer::View> all{{"All mixes", "drag the knob"},
                                  {"Transport", result_->complete ? "" : "preview"},
                                  {"Linear blend"},
                                  {"Tiled", "3 × 3"},
                                  {"", "its spectrum"},
                                  {"", "its spectrum"}};
    for (int place = 0; place < places; ++place) {
      all[place].size = {size_of(place), 0};
      all[place].band = place / 3;
    }
    all[chart].handle = glm::vec3(
        viewer::place_of(settings_.weights.empty() ? result_->weights : settings_.weights), 0);
    if (!result_->paints) return all;
    const std::vector<double>& spots = settings_.spots;
    all[tiles].label = "Painted spectrum";
    all[tiles].note = "draw here";
    all[tiles].handle =
        spots.empty() ? glm::vec3(0) : glm::vec3(2 * spots.end()[-2] - 1, 2 * spots.back() - 1, 0);
    return all;
  }

  void draw(int view, const viewer::Frame& frame) override {
    if (!renderer_) renderer_.emplace();
    auto& [picture, texture] = textures_[view];
    if (picture != result_->pictures[view]) texture.emplace(*(picture = result_->pictures[view]));
    renderer_->draw(*texture, size_of(view), frame);
  }

  bool drag(int view, glm::vec3 handle) override {
    if (view == chart) {
      settings_.weights = viewer::weights_at(handle, static_cast<int>(result_->weights.size()));
      for (double& weight : settings_.weights) weight = std::round(weight * 1000) / 1000;
      return true;
    }
    const glm::dvec2 spot =
        glm::round(glm::clamp(glm::dvec2(handle) * 50.0 + 50.0, 0.0, 100.0)) / 100.0;
    std::vector<double>& spots = settings_.spots;
    if (spots.empty() ? spot == glm::dvec2(0) : spot == glm::dvec2(spots.end()[-2], spots.back()))
      return false;
    spots.insert(spots.end(), {spot.x, spot.y});
    return true;
  }

  [[nodiscard]] std::vector<viewer::Card> cards() const override { return result_->cards; }
  void report(program::Json& fields) const override { fields["weights"] = result_->weights; }

  [[nodiscard]] std::function<void(const Progress&)> save(
      const std::filesystem::path& file) const override {
    return [file, tile = result_->pictures[transport]](const Progress&) {
      io::write_image(file, *tile);
    };
  }

 private:
  [[nodiscard]] glm::vec2 size_of(int place) const {
    const glm::vec2 pixels(result_->pictures[place]->width, result_->pictures[place]->height);
    return 2.0F * pixels / std::max(pixels.x, pixels.y);
  }

  Settings settings_;
  Loom loom_;  ///< Only jobs touch it.
  std::optional<Result> result_;
  std::optional<viewer::PictureRenderer> renderer_;
  std::array<std::pair<ImagePointer, std::optional<viewer::gl::Texture>>, places> textures_;
};

}  // namespace
}  // namespace ot::demo

int main(int argc, char** argv) {
  return ot::viewer::run(std::make_unique<ot::demo::TextureDemo>(), argc, argv);
}
