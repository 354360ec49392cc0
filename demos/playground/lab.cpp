#include "playground/lab.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ot::demo {
namespace {

constexpr int time_steps = 32;

bool same_problem(const Results& a, const Results& b) {
  return std::ranges::equal(a.inputs, b.inputs,
                            [](const Grid& x, const Grid& y) {
                              return x.shape == y.shape && x.values == y.values;
                            }) &&
         a.options.blur == b.options.blur && a.options.points == b.options.points &&
         a.options.seed == b.options.seed && a.options.device == b.options.device;
}

std::vector<glm::dvec2> convergence_of(Technique technique, const Results& results,
                                       const Progress& progress) {
  const bool direct = technique <= Technique::exact || technique >= Technique::gaussian;
  if (direct) return {};
  InterpolatorOptions options = results.options;
  options.progress = {progress.stop};
  options.effort = 1.4;
  const auto longest = make_interpolator(technique, results.inputs, options);
  const Vector limit = longest->at({});
  std::vector<glm::dvec2> points;
  for (int k = 0; k <= 8 && longest->status == Status::converged && !progress.cancelled(); ++k) {
    options.effort = k / 7.0;
    const program::Stopwatch clock;
    const double error =
        (make_interpolator(technique, results.inputs, options)->at({}) - limit).lpNorm<1>();
    // Only runs that did better than every shorter one.
    const glm::dvec2 point(std::max(clock.seconds(), points.empty() ? 0 : points.back().x), error);
    if (error > 1e-9 && (points.empty() || error < points.back().y)) points.push_back(point);
  }
  return points;
}

}  // namespace

Vector Trial::at(double time) const {
  const double place = std::clamp(time, 0.0, 1.0) * static_cast<double>(frames.size() - 1);
  const auto first = static_cast<std::size_t>(place);
  return frames[first] + (place - static_cast<double>(first)) *
                             (frames[std::min(first + 1, frames.size() - 1)] - frames[first]);
}

std::vector<GridPlace> grid_weights(int inputs) {
  constexpr int side = GridPlace::side;
  std::vector<GridPlace> all;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < (inputs == 3 ? row + 1 : side); ++column) {
      const double x = column / (side - 1.0);
      const double y = row / (side - 1.0);
      const double t = (side * row + column) / (side * side - 1.0);
      all.push_back({{column + (inputs == 3 ? (side - 1 - row) / 2.0 : 0), row},
                     inputs == 2   ? Vector{{1 - t, t}}
                     : inputs == 3 ? Vector{{1 - y, y - x, x}}
                                   : Vector{{(1 - x) * (1 - y), (1 - x) * y, x * y, x * (1 - y)}}});
    }
  }
  return all;
}

Results Lab::gather(const Settings& settings, viewer::JobContext& context) {
  const program::Paths& paths = settings.request.inputs;
  if (paths.size() > 4)
    throw InputError(
        fmt::format("the playground takes two to four distributions, not {}", paths.size()));
  if (settings.strokes.size() % stroke_size != 0)
    throw InputError("--strokes takes seven numbers for each stroke");
  const auto files = files_.load({paths.begin(), paths.end()}, context);
  Results results{.files = paths, .options = settings.options};
  results.options.seed = settings.request.seed;
  results.options.device = settings.request.device;
  const std::size_t rank = files.empty() ? settings.dimension : files[0]->content.shape.size();
  std::size_t longest = 0;
  for (const auto& file : files) {
    if (file->content.shape.size() != rank)
      throw InputError(fmt::format("{} and {}: one is on a line and the other is not",
                                   files[0]->name(), file->name()));
    longest = std::max(longest, std::ranges::max(file->content.shape));
    results.cards.push_back(file->card);
  }
  // Small files keep their own cells.
  const std::size_t usual = rank == 1 ? 256 : 64;
  const std::size_t side = settings.size > 0                                    ? settings.size
                           : longest >= 8 && longest <= (rank == 1 ? 1024 : 96) ? longest
                                                                                : usual;
  if (rank == 2 && side > 256) throw InputError("--size is at most 256 in two dimensions");
  const std::vector shape(rank, side);
  for (int slot = 0; slot < 4; ++slot) {
    const bool has_file = slot < std::ssize(files);
    if (!has_file && (settings.presets[slot] == Preset::none || (slot >= 2 && !files.empty())))
      continue;
    Grid& grid =
        results.inputs.emplace_back(has_file ? fitted(files[slot]->content, shape)
                                             : preset_grid(settings.presets[slot], slot, shape));
    draw_strokes(grid, slot, settings.strokes);
    results.slots.push_back(slot);
    results.has_blank |= !(std::ranges::max(grid.values) > 0);
    if (results.has_blank && !settings.request.wants_preview)
      throw InputError(fmt::format("distribution {:c} is blank", 'A' + slot));
  }
  const bool weighted = std::ssize(settings.weights) == results.count();
  if (!settings.request.wants_preview)
    program::check_weights(settings.weights, results.count(), "distributions");
  results.weights = weighted ? settings.weights : std::vector<double>(results.count(), 1);
  for (std::size_t k = 0; k < technique_names.size(); ++k) {
    const auto technique = static_cast<Technique>(k);
    if ((settings.techniques >> k & 1) != 0 && (results.count() == 2 || takes_many(technique)))
      results.techniques.push_back(technique);
  }
  if (results.techniques.empty() && !settings.request.wants_preview)
    throw InputError("those --methods take two distributions");
  return results;
}

void Lab::complete(Kept& kept, const Results& results, const Settings& settings,
                   const Progress& progress) {
  Trial& trial = kept.trial;
  const bool moves = results.count() == 2;
  const bool drawn = settings.request.wants_views;
  const bool wants_frames =
      drawn && (trial.frames.empty() || (!moves && kept.weights != results.weights));
  const bool wants_grid = drawn && settings.show == Show::grid && trial.grid.empty();
  const std::stop_callback relay(progress.stop, [&] { kept.stop.request_stop(); });
  if (!kept.solver) {
    InterpolatorOptions options = results.options;
    options.progress = {kept.stop.get_token()};
    const program::Stopwatch clock;
    kept.solver = make_interpolator(trial.technique, results.inputs, options);
    kept.solver->at({});
    trial.seconds = clock.seconds();
    trial.coupling = kept.solver->coupling();
  }
  if (wants_frames) {
    trial.frames.clear();
    for (int k = 0; k <= (moves ? time_steps : 0) && !progress.cancelled(); ++k) {
      const double t = 1.0 * k / time_steps;
      trial.frames.push_back(
          kept.solver->at(moves ? Vector{{1 - t, t}}
                                : Vector(Vector::Map(results.weights.data(), results.count()))));
    }
    kept.weights = results.weights;
  }
  for (const GridPlace& place :
       wants_grid ? grid_weights(results.count()) : std::vector<GridPlace>{}) {
    if (!progress.cancelled()) trial.grid.push_back(kept.solver->at(place.weights));
  }
  if (settings.show == Show::convergence && trial.convergence.empty())
    trial.convergence = convergence_of(trial.technique, results, progress);
  trial.status = kept.solver->status;
}

Status Lab::run(const Settings& settings, viewer::JobContext& context, const Publish& publish) {
  Results results = gather(settings, context);
  if (context.progress.cancelled()) return Status::cancelled;
  if (!same_problem(results, last_)) kept_.clear();
  last_ = results;
  for (const auto& [technique, kept] : kept_)
    results.trials[technique] = std::make_shared<Trial>(kept.trial);
  if (settings.request.wants_preview) publish(results);
  Status status = Status::converged;
  for (std::size_t k = 0; k < results.techniques.size() && !results.has_blank; ++k) {
    const Technique technique = results.techniques[k];
    context.progress.report(1.0 * k / results.techniques.size(),
                            technique_names[static_cast<int>(technique)].label);
    Kept& kept = kept_.try_emplace(technique, Kept{.trial = {technique}}).first->second;
    complete(kept, results, settings, context.progress);
    if (context.progress.cancelled()) {
      kept_.erase(technique);
      return Status::cancelled;
    }
    if (kept.trial.status != Status::converged) status = kept.trial.status;
    results.trials[technique] = std::make_shared<Trial>(kept.trial);
    publish(results);
  }
  return status;
}

}  // namespace ot::demo
