// The commands for point clouds of any dimension: sliced and Gaussian transport.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "ot/gaussian/gaussian.hpp"
#include "ot/sliced/sliced.hpp"
#include "program/matrices.hpp"

namespace ot::cli {
namespace {

using std::filesystem::path;

constexpr const char* clouds_help =
    "Point clouds of any dimension, one point a row, as .npy or delimited text.";

/// `masses` are files for the first clouds.
std::vector<Cloud> read_clouds(const program::Paths& files, std::span<const path> masses = {}) {
  std::vector<Cloud> clouds;
  for (std::size_t k = 0; k < files.size(); ++k) {
    const Index dimension =
        clouds.emplace_back(read_cloud(files[k], k < masses.size() ? masses[k] : path()))
            .points.cols();
    if (dimension == clouds[0].points.cols()) continue;
    throw InputError(fmt::format("{}: its points have {} coordinates, but those of {} have {}",
                                 files[k].string(), dimension, files[0].string(),
                                 clouds[0].points.cols()));
  }
  return clouds;
}

void declare_masses(program::Parameters& table, std::array<path, 2>& masses) {
  table.file("--mass-a", masses[0], "A mass for each point of A. By default they are equal.");
  table.file("--mass-b", masses[1], "The same for B.");
}

void check_output(const program::Command& command, std::span<const path> more = {}) {
  program::Paths inputs = command.inputs;
  inputs.insert(inputs.end(), more.begin(), more.end());
  check_array_output(command.output, inputs);
}

Vector checked_weights(const std::vector<double>& weights, std::size_t count) {
  program::check_weights(weights, count, "inputs");
  return Vector::Map(weights.data(), std::ssize(weights));
}

/// The mean in the first row, and the covariance under it.
Gaussian gaussian_in(const Matrix& table, const path& file) {
  return program::about_file(file, [&] {
    if (table.rows() != table.cols() + 1)
      throw InputError(fmt::format("a mean and a covariance of {} columns have {} rows, not {}",
                                   table.cols(), table.cols() + 1, table.rows()));
    Gaussian gaussian{table.row(0), table.bottomRows(table.cols())};
    gaussian_cost(gaussian, gaussian);
    return gaussian;
  });
}

using program::rows_of;

}  // namespace

int sliced_command(std::span<const std::string> arguments) {
  program::Command command({
      .name = "ot sliced",
      .summary = "Compares two clouds along many lines. The cost is the mean of the squared 1-D "
                 "distances.",
      .inputs = "A B",
      .inputs_help = clouds_help,
      .output_help = "Also move A's points until they are spread as B's, and write them: .npy, "
                     ".csv, .tsv or .txt.",
      .example = "ot sliced a.npy b.npy --directions 200 --json",
  });
  std::array<path, 2> masses;
  SlicedOptions options;
  declare_masses(command.parameters, masses);
  command.parameters.number("--directions", "", options.directions, 1, 1e6,
                            "How many lines. In one dimension the result is exact.");
  command.parameters.toggle(
      "--partial", "", options.partial,
      "Each point of A takes one of B, which may have more; the rest are left out.");
  if (!command.parse(arguments)) return 0;
  if (command.inputs.size() != 2) throw InputError("give two files, A and B (see --help)");
  check_output(command, masses);
  const std::vector<Cloud> clouds = read_clouds(command.inputs, masses);
  options.seed = command.seed;

  const program::Stopwatch clock;
  const SlicedCost result = program::about_file(
      command.inputs[0].string() + " and " + command.inputs[1].string(),
      [&] { return sliced_cost(clouds[0], clouds[1], with_progress(options, command)); });
  const MovedPoints moved =
      command.output.empty() ? MovedPoints{}
                             : sliced_match(clouds[0], clouds[1], with_progress(options, command));
  const double seconds = clock.seconds();
  if (!command.output.empty()) write_table(command.output, moved.points);
  return command.finish(result.status, seconds, {{"cost", result.cost}}, true);
}

int sliced_barycenter_command(std::span<const std::string> arguments) {
  program::Command command({
      .name = "ot sliced-barycenter",
      .summary = "Finds the cloud that is closest to several others in the sliced distance.",
      .inputs = "A B ...",
      .inputs_help = clouds_help,
      .output_help = "Write its points: .npy, .csv, .tsv or .txt.",
      .example = "ot sliced-barycenter a.csv b.csv c.csv --weights 2,1,1 -o mean.csv",
  });
  std::vector<double> weights;
  SlicedBarycenterOptions options;
  command.parameters.weights("--weights", weights,
                             "One for each cloud. By default they are equal.");
  command.parameters.number("--points", "", options.points, 1, 1e8,
                            "How many it has. By default, as many as the largest cloud.");
  command.parameters.number("--iterations", "", options.iterations, 1, 1e6,
                            "Steps of descent, of about twelve directions each.");
  if (!command.parse(arguments)) return 0;
  if (command.inputs.empty()) throw InputError("give the clouds' files (see --help)");
  const Vector shares = checked_weights(weights, command.inputs.size());
  check_output(command);
  const std::vector<Cloud> clouds = read_clouds(command.inputs);
  options.seed = command.seed;

  const program::Stopwatch clock;
  const MovedPoints result = sliced_barycenter(clouds, shares, with_progress(options, command));
  const double seconds = clock.seconds();
  if (!command.output.empty()) write_table(command.output, result.points);
  return command.finish(result.status, seconds, {{"points", result.points.rows()}}, true);
}

int gaussian_command(std::span<const std::string> arguments) {
  program::Command command({
      .name = "ot gaussian",
      .summary =
          "Transport between Gaussians: the cost and map from A to B, and the barycenter of all.",
      .inputs = "A B ...",
      .inputs_help = "Point clouds, one point a row, to which Gaussians are fitted.",
      .output_help = "Write the barycenter, as --moments reads it: .npy, .csv, .tsv or .txt.",
      .example = "ot gaussian a.csv b.csv --weights 0.7,0.3 --json",
  });
  std::array<path, 2> masses;
  std::vector<double> weights;
  bool moments = false;
  command.parameters.toggle(
      "--moments", "", moments,
      "Each file is a Gaussian: its mean in the first row, and its covariance under that.");
  declare_masses(command.parameters, masses);
  command.parameters.weights(
      "--weights", weights,
      "Of the barycenter. By default they are equal; 1-t,t is the geodesic at time t.");
  if (!command.parse(arguments)) return 0;
  if (command.inputs.size() < 2) throw InputError("give two files or more (see --help)");
  if (moments && masses != std::array<path, 2>{}) throw InputError("--moments takes no masses");
  const Vector shares = checked_weights(weights, command.inputs.size());
  check_output(command, masses);
  const std::vector<Cloud> clouds = read_clouds(command.inputs, masses);

  const program::Stopwatch clock;
  std::vector<Gaussian> all(clouds.size());
  for (std::size_t k = 0; k < clouds.size(); ++k)
    all[k] = moments ? gaussian_in(clouds[k].points, command.inputs[k]) : fit_gaussian(clouds[k]);
  const AffineMap map = gaussian_map(all[0], all[1]);
  const auto [status, mean, iterations] = gaussian_barycenter(all, shares);
  program::Json fields{{"cost", gaussian_cost(all[0], all[1])}, {"map", nullptr}};
  const double seconds = clock.seconds();
  if (map.is_onto)
    fields["map"] = {{"matrix", rows_of(map.matrix)}, {"shift", rows_of(map.shift.transpose())[0]}};
  if (status == Status::converged) {
    fields["barycenter"] = {{"mean", rows_of(mean.mean.transpose())[0]},
                            {"covariance", rows_of(mean.covariance)}};
    Matrix table(mean.mean.size() + 1, mean.mean.size());
    table << mean.mean.transpose(), mean.covariance;
    if (!command.output.empty()) write_table(command.output, table);
  }
  return command.finish(status, seconds, fields, true);
}

}  // namespace ot::cli
