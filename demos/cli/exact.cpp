#include "ot/discrete/exact.hpp"

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/pair_inputs.hpp"
#include "ot/io/array.hpp"
#include "ot/io/output.hpp"

namespace ot::cli {

int exact_command(std::span<const std::string> arguments) {
  program::Command command({
      .name = "ot exact",
      .summary = "Finds the transport plan of least cost, and proves it optimal.",
      .inputs = "A B",
      .inputs_help = "Point clouds, one point a row, as .npy or delimited text. Masses are scaled "
                     "to sum to 1.",
      .output_help =
          "Write the plan as rows of i, j, mass, counting from 0: .npy, .csv, .tsv or .txt.",
      .example = "ot exact a.csv b.csv --cost euclidean -o plan.csv --json",
  });
  const PairInputs inputs(command);
  std::int64_t max_iterations = 0;
  command.parameters.section("Solver");
  command.parameters.number("--max-iterations", "", max_iterations, 0, 1e15,
                            "Give up after this many simplex pivots; 0 sets no limit.");
  if (!command.parse(arguments)) return 0;
  if (!command.output.empty()) {
    io::check_extension(command.output, std::vector<std::string>{".npy", ".csv", ".tsv", ".txt"});
  }
  const auto problem = inputs.read();

  const program::Stopwatch clock;
  const Transport result = program::about_file(inputs.names(), [&] {
    ExactOptions options{.progress = command.progress()};
    if (max_iterations > 0) options.max_iterations = max_iterations;
    if (const auto* clouds = std::get_if<Pair<Cloud>>(&problem)) {
      return exact(clouds->source, clouds->target, inputs.cost, options);
    }
    if (const auto* grids = std::get_if<Pair<Grid>>(&problem)) {
      return exact(grids->source, grids->target, inputs.cost, options);
    }
    const auto& matrix = std::get<CostMatrix>(problem);
    return exact_matrix(matrix.view(), matrix.source_masses, matrix.target_masses, options);
  });
  const double seconds = clock.seconds();

  if (result.status == Status::converged && !command.output.empty()) {
    Array rows{{result.plan.size(), 3}};
    for (const auto [i, j, mass] : result.plan) {
      rows.values.insert(rows.values.end(), {static_cast<double>(i), static_cast<double>(j), mass});
    }
    io::write_array(command.output, rows);
  }
  return command.finish(result.status, seconds,
                        {{"cost", result.cost},
                         {"duality_gap", result.duality_gap},
                         {"marginal_error", result.marginal_error},
                         {"iterations", result.iterations}},
                        true);
}

}  // namespace ot::cli
