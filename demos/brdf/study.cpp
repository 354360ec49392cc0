#include "brdf/study.hpp"

#include <fmt/format.h>

#include "brdf/analytic.hpp"
#include "ot/io/mesh.hpp"

namespace ot::demo {
namespace {

TablePointer table_of(const Material& material, bool coarse = false) {
  const auto grid =
      std::make_shared<MaterialGrid>(MaterialGrid::size_for(material.symmetry(), coarse));
  return std::make_shared<MaterialTable>(grid, material);
}

/// A ball under a lamp, and a faint light from the eye.
Image thumbnail_of(const MaterialPointer& material) {
  Image image(96, 72);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const Eigen::Vector2d place((x - 47.5) / 33, (35.5 - y) / 33);
      Colour light = Colour::Constant(0.01);
      if (place.norm() < 0.995) {
        const Direction normal(place.x(), place.y(), std::sqrt(1 - place.squaredNorm()));
        const Eigen::Quaterniond turn =
            Eigen::Quaterniond::FromTwoVectors(normal, Direction::UnitZ());
        const Direction eye = turn * Direction::UnitZ();
        const Direction lamp = turn * Direction(-0.48, 0.6, 0.64);
        const Colour mirrored = material->reflect(eye, {-eye.x(), -eye.y(), eye.z()});
        light = 0.1 * mirrored / std::max(mirrored.maxCoeff(), 0.3);
        if (lamp.z() > 0) light += 3 * material->reflect(eye, lamp);
      }
      for (int c = 0; c < 3; ++c)
        image.at(x, y)[c] = linear_to_srgb(static_cast<float>(-std::expm1(-light[c])));
    }
  }
  return image;
}

viewer::Surface read_object(const std::filesystem::path& file) {
  const Mesh mesh = io::read_mesh(file);
  const Box box = mesh.bounds();
  const double scale = 1 / std::max(box.sizes().maxCoeff(), 1e-300);
  return viewer::surface_of(mesh, Eigen::Scaling(scale) * Eigen::Translation3d(-box.center()),
                            {1, 1, 1});
}

template <class Content>
std::shared_ptr<const Content> only_content(
    const std::vector<std::shared_ptr<const viewer::Loaded<Content>>>& items) {
  return items.empty() ? nullptr : std::shared_ptr<const Content>(items[0], &items[0]->content);
}

void check(const StudySettings& settings, std::size_t files) {
  if (settings.mode == Mode::interpolate && files > 2)
    throw InputError(fmt::format("give two materials, not {}, or add --mode infer", files));
  if (settings.mode == Mode::infer && files == 1)
    throw InputError("--mode infer takes a measured material and then a database");
}

}  // namespace

Studio::Studio() : materials_(read_material, thumbnail_of), objects_(read_object) {}

Stage Studio::load_stage(const BrdfFiles& files, viewer::JobContext& context) {
  Stage stage;
  using Source = viewer::Source<Environment>;
  const Source light = files.environment.empty() ? Source("", "Studio", studio_environment)
                                                 : Source(files.environment);
  stage.environment = only_content(environments_.load({light}, context));
  if (!files.mesh.empty()) stage.object = only_content(objects_.load({files.mesh}, context));
  return stage;
}

Status Studio::run(const StudySettings& settings, viewer::JobContext& context,
                   const Publish& publish) {
  const viewer::Request& request = settings.request;
  const BrdfFiles files(request.inputs);
  if (!request.wants_preview) check(settings, files.materials.size());
  std::vector<viewer::Source<MaterialPointer>> sources(files.materials.begin(),
                                                       files.materials.end());
  // In the window, a lone file is fitted to the sample's database.
  if (settings.mode == Mode::infer && sources.size() < 2) {
    const auto samples = sample_materials();
    for (std::size_t k = sources.size(); k < samples.size(); ++k)
      sources.emplace_back("", samples[k].first, [made = samples[k].second] {
        return std::make_shared<AnalyticMaterial>(made);
      });
  }
  const Materials materials = materials_.load(sources, context);
  Study study{.files = request.inputs};
  if (request.wants_views) study.stage = load_stage(files, context);
  if (context.progress.cancelled()) return Status::cancelled;
  // Where each material's card is.
  std::vector<std::size_t> places;
  for (const std::filesystem::path& file : request.inputs) {
    const bool is_next = places.size() < materials.size() && materials[places.size()]->file == file;
    if (is_next) places.push_back(study.cards.size());
    study.cards.push_back(is_next ? materials[places.size() - 1]->card
                                  : viewer::Card{file.filename()});
  }
  while (places.size() < materials.size()) {
    study.cards.push_back(materials[places.size()]->card);
    places.push_back(study.cards.size() - 1);
  }

  if (settings.mode == Mode::infer) {
    const Status status = infer(settings, materials, context.progress, study);
    if (status != Status::converged) return status;
    for (std::size_t k = 1; k < places.size() && places.size() > 2; ++k)
      study.cards[places[k]].weight =
          std::get<Inferred>(study.result).weights[static_cast<Index>(k - 1)];
    publish(std::make_shared<Study>(std::move(study)));
    return status;
  }

  Interpolated result;
  std::array<MaterialPointer, 2> ends;
  for (const std::size_t k : {0, 1}) {
    ends[k] = k < materials.size() ? materials[k]->content
                                   : std::make_shared<AnalyticMaterial>(settings.analytic[k]);
    if (k < materials.size()) result.names[k] = materials[k]->file.stem();
    if (request.wants_views) result.ends[k] = table_of(*ends[k]);
  }
  if (materials.empty() && settings.analytic[0].model == settings.analytic[1].model)
    result.formulas = settings.analytic;
  for (const bool coarse : {true, false}) {
    if (coarse && !request.wants_preview) continue;
    MaterialOptions options = settings.interpolation;
    options.coarse = coarse;
    options.progress = context.progress.part(0, coarse ? 0 : 1);
    result.pair = std::make_shared<MaterialInterpolation>(ends[0], ends[1], options);
    if (result.pair->status() != Status::converged) return result.pair->status();
    if (coarse) result.draft = result.pair;
    study.result = result;
    study.complete = !coarse;
    publish(std::make_shared<Study>(study));
  }
  return Status::converged;
}

Status Studio::infer(const StudySettings& settings, const Materials& materials,
                     const Progress& progress, Study& study) {
  if (binned_from_ != materials) {
    binned_from_.clear();
    binned_.clear();
    for (const auto& material : materials) {
      if (progress.cancelled()) return Status::cancelled;
      binned_.emplace_back(*material->content);
    }
    binned_from_ = materials;
  }
  const BinnedMaterial& target = binned_[0];
  const std::vector<BinnedMaterial> database(binned_.begin() + 1, binned_.end());
  const Measured measured = remove_samples(target.bins, settings.removed, settings.request.seed);
  InferenceOptions options{.blur = settings.blur, .progress = progress};
  if (settings.weights.size() == database.size() || !settings.request.wants_preview)
    options.weights =
        Eigen::Map<const Vector>(settings.weights.data(), std::ssize(settings.weights));
  const Inference ours = infer_material(database, target, measured, options);
  if (ours.status != Status::converged) return ours.status;
  options.linear = true;
  const Inference linear = infer_material(database, target, measured, options);

  Inferred result{ours.weights,
                  std::make_shared<BinnedMaterial>(ours.material),
                  {psnr(linear.material, target), psnr(ours.material, target)}};
  if (settings.request.wants_views) {
    BinnedMaterial samples = target;
    samples.repeats = Symmetry::none;
    for (Matrix& channel : samples.light) channel = measured.select(channel, 0);
    result.tables = {table_of(samples, true), table_of(linear.material), table_of(ours.material),
                     table_of(target)};
  }
  study.result = std::move(result);
  return Status::converged;
}

}  // namespace ot::demo
