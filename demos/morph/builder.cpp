#include "morph/builder.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <numbers>

#include "ot/io/image.hpp"
#include "ot/io/mesh.hpp"
#include "ot/io/output.hpp"

namespace ot::demo {
namespace {

constexpr int preview_cells = 300;
constexpr int preview_detail = 64;

Figure read_figure(const std::filesystem::path& file) {
  io::check_extension(file, figure_extensions());
  if (std::ranges::count(io::mesh_extensions(), io::extension(file)) == 0)
    return io::read_image(file);
  Mesh mesh = io::read_mesh(file);
  return program::about_file(file, [&] { return MeshSolid(std::move(mesh)); });
}

MorphShape shape_of(const viewer::Loaded<Figure>& figure, int detail,
                    const std::array<double, 3>& degrees, const Progress& progress) {
  const Point turn = std::numbers::pi / 180 * Point(degrees.data());
  return program::about_file(figure.name(), [&] {
    if (const auto* picture = std::get_if<Image>(&figure.content))
      return MorphShape(*picture, detail, turn.z());
    const Eigen::Matrix3d rotation(Eigen::AngleAxisd(turn.y(), Point::UnitY()) *
                                   Eigen::AngleAxisd(turn.x(), Point::UnitX()) *
                                   Eigen::AngleAxisd(turn.z(), Point::UnitZ()));
    return MorphShape(std::get<MeshSolid>(figure.content), detail, rotation, progress);
  });
}

std::vector<MorphShape> placed(std::vector<MorphShape> shapes, const MorphSettings& settings) {
  const bool alone = settings.request.inputs.size() == 1;
  const double length = shapes[0].placed_bounds().sizes().maxCoeff();
  for (std::size_t k = 1; k < shapes.size(); ++k) {
    shapes[k] = aligned(shapes[k], shapes[0], alone ? Alignment::volume : settings.alignment);
    shapes[k].centre.x() += static_cast<double>(k) * settings.apart * length;
  }
  return shapes;
}

}  // namespace

std::vector<std::string> figure_extensions() {
  std::vector<std::string> all = io::mesh_extensions();
  for (const std::string& extension : io::image_extensions()) all.push_back(extension);
  return all;
}

SceneBuilder::SceneBuilder() : cache_(read_figure) {}

SceneBuilder::Figures SceneBuilder::load(const MorphSettings& settings,
                                         viewer::JobContext& context) {
  const program::Paths& files = settings.request.inputs;
  if (files.size() > max_morph_shapes)
    throw InputError(fmt::format("a morph has two or three shapes, not {}", files.size()));
  Figures figures =
      cache_.load(files.empty() ? sample_sources(settings.sample)
                                : std::vector<viewer::Source<Figure>>(files.begin(), files.end()),
                  context);
  for (const auto& figure : figures) {
    if (figure->content.index() == figures[0]->content.index()) continue;
    throw InputError(
        fmt::format("{} and {}: a mesh and a picture cannot be morphed into each other",
                    figures[0]->name(), figure->name()));
  }
  if (figures.size() == 1) {
    const bool flat = std::holds_alternative<Image>(figures[0]->content);
    auto& round = round_[flat ? 0 : 1];
    if (!round) {
      round = std::make_shared<viewer::Loaded<Figure>>(viewer::Loaded<Figure>{
          .card = {flat ? "Disc" : "Ball"}, .content = round_figure(flat ? 2 : 3)});
    }
    figures.push_back(round);
  }
  return figures;
}

SceneBuilder::Solution SceneBuilder::plan(const Figures& figures, const MorphSettings& settings) {
  Solution solution{.options = {settings.cells, settings.rounds, settings.request.seed}};
  for (std::size_t k = 0; k < figures.size(); ++k)
    solution.recipes.push_back(
        {figures[k], settings.detail, k > 0 ? settings.turns[k - 1] : std::array<double, 3>{}});
  return solution;
}

Status SceneBuilder::solve(Solution& solution, const Progress& progress) const {
  progress.report(0, "Sampling the shapes");
  std::vector<std::optional<MorphShape>> made(solution.recipes.size());
  tbb::parallel_for(std::size_t{0}, made.size(), [&](std::size_t k) {
    const Recipe& recipe = solution.recipes[k];
    const auto kept = std::ranges::find(last_.recipes, recipe);
    made[k] = kept != last_.recipes.end()
                  ? last_.shapes[kept - last_.recipes.begin()]
                  : shape_of(*recipe.figure, recipe.detail, recipe.turn, {progress.stop});
  });
  if (progress.cancelled()) return Status::cancelled;
  for (const std::optional<MorphShape>& shape : made) solution.shapes.push_back(*shape);
  const auto [cells, rounds, seed] = solution.options;
  solution.matching = std::make_shared<CellMatching>(match_shapes(
      solution.shapes,
      {.cells = cells, .rounds = rounds, .seed = seed, .progress = progress.part(0.2, 1)}));
  return solution.matching->status;
}

Status SceneBuilder::run(const MorphSettings& settings, viewer::JobContext& context,
                         const Publish& publish) {
  const Figures figures = load(settings, context);
  if (context.progress.cancelled()) return Status::cancelled;
  const auto show = [&](const Solution& solution, bool complete) {
    auto scene = std::make_shared<Scene>(
        Morph(placed(solution.shapes, settings), solution.matching), settings.up);
    scene->files = settings.request.inputs;
    scene->complete = complete;
    for (const auto& figure : figures) scene->cards.push_back(figure->card);
    if (settings.request.wants_views) scene->prepare_views();
    publish(scene);
  };

  Solution solution = plan(figures, settings);
  if (solution.recipes != last_.recipes || solution.options != last_.options) {
    if (settings.request.wants_preview && settings.cells > 2 * preview_cells) {
      MorphSettings coarse = settings;
      coarse.cells = preview_cells;
      coarse.rounds = 1;
      coarse.detail = std::min(settings.detail, preview_detail);
      Solution preview = plan(figures, coarse);
      if (solve(preview, context.progress.part(0, 0)) == Status::converged) show(preview, false);
    }
    if (const Status status = solve(solution, context.progress); status != Status::converged)
      return status;
    last_ = std::move(solution);
  }
  show(last_, true);
  return Status::converged;
}

}  // namespace ot::demo
