#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "dictionary/controls.hpp"
#include "dictionary/figures.hpp"
#include "dictionary/trainer.hpp"
#include "ot/io/output.hpp"
#include "viewer/folders.hpp"
#include "viewer/picture_renderer.hpp"

namespace ot::demo {
namespace {

using viewer::View;
constexpr glm::vec3 text_colour{0.9F, 0.89F, 0.86F};

Vector barycenter_of(const State& state, const Vector& weights, const Progress& progress) {
  const Matrix& atoms = state.dictionary.atoms;
  return barycenter(state.places.support(state.model.blur),
                    {atoms.rowwise().begin(), atoms.rowwise().end()}, weights,
                    {.tolerance = 2e-3, .progress = progress, .rho = state.rho()})
      .masses;
}

class DictionaryDemo final : public viewer::Demo {
 public:
  [[nodiscard]] viewer::Description describe() const override {
    return DictionaryControls::describe();
  }
  void declare(program::Parameters& table) override { controls_.declare(table, now_); }

  viewer::Job compute(const viewer::Request& request) override {
    if (!painter_ && request.wants_preview) painter_.emplace(request.wake);
    TrainingSettings settings = controls_.settings;
    settings.corpus.files = files_ = request.inputs;
    settings.device = request.device;
    settings.watched = request.wants_preview;
    return [this, settings](viewer::JobContext& context) {
      return trainer_.run(settings, context, [&](const SnapshotPointer& snapshot) {
        context.publish([this, snapshot] {
          if (!now_ || now_->corpus != snapshot->corpus) {
            chosen_ = 0;
            knob_.reset();
            made_ = {};
            const Corpus& corpus = *snapshot->corpus;
            thumbnail_ = corpus.places.shape.size() < 2
                             ? nullptr
                             : std::make_shared<Image>(sheet_of(corpus.places, corpus.inputs.row(0),
                                                                corpus.inputs.maxCoeff()));
          }
          now_ = snapshot;
          simplex_.emplace(snapshot->state.dictionary.weights);
        });
      });
    };
  }

  void check_output(const program::Paths& inputs,
                    const std::filesystem::path& file) const override {
    const std::filesystem::path& from = controls_.settings.from;
    const program::Paths read{from, from.empty() ? from : from / "dictionary.json",
                              controls_.settings.corpus.vectors};
    std::error_code missing;
    if (!inputs.empty() && std::filesystem::equivalent(
                               std::filesystem::absolute(inputs[0]).parent_path(), file, missing))
      throw InputError(file.string() + ": the inputs are in this folder; name another");
    io::NewFolders trial;
    if (viewer::names_folder(file)) trial.create(file);
    io::check_output(viewer::names_folder(file) ? file / "dictionary.json" : file, read);
  }

  [[nodiscard]] std::vector<View> views() const override {
    const Places& places = now_->state.places;
    std::vector<View> all;
    for (const Tile& tile : tiles()) {
      View& view = all.emplace_back(View{.label = tile.label,
                                         .note = tile.note,
                                         .size = {tile_size(), 0},
                                         .band = tile.band,
                                         .height = tile.band == 2 ? 1.35F : 1});
      if (!places.are_words() || tile.masses.size() == 0) continue;
      for (const std::string& word : leading_words(*now_->corpus, tile.masses, 8))
        view.captions.push_back(
            {{-0.9F, 0.235F * view.captions.size() - 0.82F}, {0, 0.5}, word, text_colour});
    }
    all.back().edition = editions_;
    const Matrix& weights = now_->state.dictionary.weights;
    View simplex{.label = "Simplex",
                 .note = "drag the knob",
                 .size = {2.3F, 2.3F, 0},
                 .band = 2,
                 .handle = glm::vec3(knob_.value_or(simplex_->place(weights.row(chosen_))), 0)};
    for (Index s = 0; s < weights.cols(); ++s)
      simplex.captions.push_back({1.14F * simplex_->place(Vector::Unit(weights.cols(), s)),
                                  {0.5, 0.5},
                                  std::to_string(s + 1)});
    for (Index i = 0; i < weights.rows() && places.are_words() && weights.rows() <= 24; ++i) {
      const glm::vec2 place = simplex_->place(weights.row(i));
      if (std::ranges::any_of(simplex.captions, [&](const viewer::Caption& other) {
            return std::abs(other.place.y - place.y) < 0.13 &&
                   std::abs(other.place.x - place.x) < 0.6 && other.text.size() > 2;
          }))
        continue;
      simplex.captions.push_back(
          {place,
           {(place.x + 1) / 2, place.y > 0.3 ? 1.2 : -0.2},
           now_->state.names[i].substr(
               0, std::min<std::size_t>(now_->state.names[i].find_first_of("-_."), 14)),
           text_colour});
    }
    all.push_back(simplex);
    const std::vector<double>& losses = now_->state.losses;
    all.push_back(
        {.label = "Loss",
         .note = fmt::format("{} steps", losses.size() - 1),
         .size = {2, 2, 0},
         .band = 2,
         .captions = {{{-0.8F, -0.9F}, {0, 0.5}, fmt::format("{:.3g}", std::ranges::max(losses))},
                      {{0.9F, 0.9F}, {1, 0.5}, fmt::format("{:.3g}", losses.back())}}});
    return all;
  }

  void draw(int view, const viewer::Frame& frame) override {
    if (!lines_) lines_.emplace();
    if (!pictures_) pictures_.emplace();
    const std::vector<Tile> all = tiles();
    const State& state = now_->state;
    if (view == std::ssize(all))
      return lines_->draw(simplex_->drawing(!state.places.are_words() && state.names.size() <= 100),
                          frame);
    if (view > std::ssize(all)) {
      const Vector logs =
          (Vector::Map(state.losses.data(), std::ssize(state.losses)).array().max(0) + 1e-300)
              .log();
      return lines_->draw(curve_of(logs, logs.minCoeff(), logs.maxCoeff(), {0.4F, 0.65F, 1, 1}),
                          frame);
    }
    const double peak = now_->corpus->inputs.maxCoeff();
    const Vector& masses = all[view].masses;
    if (state.places.shape.size() > 1 && masses.size() > 0)
      return pictures_->draw(viewer::gl::Texture(sheet_of(state.places, masses.transpose(), peak)),
                             tile_size(), frame);
    pictures_->draw(viewer::gl::Texture(sheet_of({{1, 1}}, Matrix::Constant(1, 1, 0.135), 1)),
                    tile_size(), frame);
    if (!state.places.are_words())
      lines_->draw(curve_of(masses, 0, 1.1 * peak, {text_colour, 1}), frame);
  }

  /// The knob picks the nearest input.
  bool drag(int /*view*/, glm::vec3 handle) override {
    knob_ = handle;
    chosen_ = simplex_->nearest_input(handle);
    return false;
  }

  void refresh() override {
    if (!painter_) return;
    painter_->poll();
    const std::pair wanted(now_, knob_);
    if (!knob_ || painter_->activity() || std::exchange(asked_, wanted) == wanted) return;
    painter_->start([this, snapshot = now_, weights = knob_weights()](viewer::JobContext& context) {
      context.publish(
          [this, snapshot, masses = barycenter_of(snapshot->state, weights, context.progress)] {
            if (snapshot->corpus == now_->corpus) made_ = masses;
            ++editions_;
          });
      return Status::converged;
    });
  }

  [[nodiscard]] std::vector<viewer::Card> cards() const override {
    const std::vector<std::string>& names = now_->state.names;
    return {
        {names.size() > 1 ? fmt::format("{} and {} more", names[0], names.size() - 1) : names[0],
         thumbnail_}};
  }

  void report(program::Json& fields) const override {
    fields["psnr"] = now_->psnr;
    for (const Baseline& baseline : *now_->baselines)
      fields["linear_psnr"][baseline.key] = baseline.psnr;
    fields["loss"] = now_->state.losses.back();
    fields["blur"] = now_->state.model.blur;
    fields["reach"] = now_->state.model.reach;
    fields["steps"] = now_->state.losses.size() - 1;
    for (const auto& row : now_->state.dictionary.weights.rowwise())
      fields["weights"].push_back(std::vector(row.begin(), row.end()));
  }

  [[nodiscard]] std::function<void(const Progress&)> save(
      const std::filesystem::path& file) const override {
    return [file, snapshot = now_, inputs = files_](const Progress&) {
      if (viewer::names_folder(file)) return write_folder(file, *snapshot, inputs);
      io::write_file(file, encode_state(snapshot->state));
    };
  }

 private:
  struct Tile {
    std::string label;
    std::string note;
    int band;
    Vector masses;
  };

  /// The atoms, one input beside its reconstructions, and the barycenter at the knob.
  [[nodiscard]] std::vector<Tile> tiles() const {
    std::vector<Tile> all;
    const Matrix& atoms = now_->state.dictionary.atoms;
    const Vector weights = knob_weights();
    all.reserve(atoms.rows());
    for (Index s = 0; s < atoms.rows(); ++s)
      all.push_back({fmt::format("Atom {}", s + 1), fmt::format("{:.0f}%", 100 * weights[s]), 0,
                     atoms.row(s)});
    all.push_back({now_->state.names[chosen_], "", 1, now_->corpus->inputs.row(chosen_)});
    all.push_back({now_->state.model.reach > 0 ? "Unbalanced" : "Transport",
                   fmt::format("{:.1f} dB", now_->psnr), 1, now_->reconstructions.row(chosen_)});
    for (const Baseline& baseline : *now_->baselines)
      all.push_back({baseline.label, fmt::format("{:.1f} dB", baseline.psnr), 1,
                     baseline.model.weights.row(chosen_) * baseline.model.atoms});
    all.push_back({"At the knob", "", 2,
                   made_.size() > 0 ? made_ : Vector(now_->reconstructions.row(chosen_))});
    return all;
  }

  [[nodiscard]] glm::vec2 tile_size() const {
    const std::vector<std::size_t>& shape = now_->state.places.shape;
    const glm::vec2 sides =
        shape.size() > 1 ? glm::vec2(shape.back(), shape.end()[-2]) : glm::vec2(1);
    return 2.0F * sides / std::max(sides.x, sides.y);
  }

  /// A polygon shows only two directions of more than three weights. The rest are the nearest
  /// input's.
  [[nodiscard]] Vector knob_weights() const {
    Vector weights = now_->state.dictionary.weights.row(chosen_);
    if (!knob_) return weights;
    weights =
        (weights + simplex_->weights_at(*knob_) - simplex_->weights_at(simplex_->place(weights)))
            .cwiseMax(0);
    return weights / weights.sum();
  }

  DictionaryControls controls_;
  program::Paths files_;
  Trainer trainer_;  ///< Only jobs touch it.
  SnapshotPointer now_;
  std::shared_ptr<const Image> thumbnail_;
  std::optional<Simplex> simplex_;
  Index chosen_ = 0;
  std::optional<glm::vec2> knob_;
  std::pair<SnapshotPointer, std::optional<glm::vec2>> asked_;
  Vector made_;
  int editions_ = 0;
  std::optional<viewer::LineRenderer> lines_;
  std::optional<viewer::PictureRenderer> pictures_;
  std::optional<viewer::Worker>
      painter_;  ///< Makes the barycenter at the knob, while learning goes on.
};

}  // namespace
}  // namespace ot::demo

int main(int argc, char** argv) {
  return ot::viewer::run(std::make_unique<ot::demo::DictionaryDemo>(), argc, argv);
}
