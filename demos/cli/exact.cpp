#include "ot/discrete/exact.hpp"

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/pair_inputs.hpp"

namespace ot::cli {

int exact_command(std::span<const std::string> arguments) {
  program::Command command({
      .name = "ot exact",
      .summary = "Finds the transport plan of least cost, and proves it optimal.",
      .inputs = "A B",
      .inputs_help = "Point clouds, one point a row, as .npy or delimited text. Masses are scaled "
                     "to sum to 1.",
      .output_help = plan_help,
      .example = "ot exact a.csv b.csv --cost euclidean -o plan.csv --json",
  });
  const PairInputs inputs(command);
  std::int64_t max_iterations = 0;
  command.parameters.section("Solver");
  command.parameters.number("--max-iterations", "", max_iterations, 0, 1e15,
                            "Give up after this many simplex pivots; 0 sets no limit.");
  if (!command.parse(arguments)) return 0;
  check_array_output(command.output, inputs.files());
  const PairInputs::Problem problem = inputs.read();
  ExactOptions options;
  if (max_iterations > 0) options.max_iterations = max_iterations;

  const program::Stopwatch clock;
  const Transport result = inputs.solve(
      problem,
      [&](const auto& source, const auto& target) {
        return exact(source, target, inputs.cost, with_progress(options, command));
      },
      [&](const CostMatrix& matrix) {
        return exact_matrix(matrix.view(), matrix.source_masses, matrix.target_masses,
                            with_progress(options, command));
      });
  const double seconds = clock.seconds();

  if (result.status == Status::converged && !command.output.empty())
    write_plan(command.output, result.plan);
  return command.finish(result.status, seconds,
                        {{"cost", result.cost},
                         {"duality_gap", result.duality_gap},
                         {"marginal_error", result.marginal_error},
                         {"iterations", result.iterations}},
                        true);
}

}  // namespace ot::cli
