#include "ot/entropic/sinkhorn.hpp"

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/pair_inputs.hpp"
#include "ot/io/array.hpp"
#include "program/device.hpp"

namespace ot::cli {

int sinkhorn_command(std::span<const std::string> arguments) {
  program::Command command({
      .name = "ot sinkhorn",
      .summary = "Finds the entropic transport plan, whose kernel is exp(-cost / epsilon).",
      .inputs = "A B",
      .inputs_help = "Point clouds, one point a row, as .npy or delimited text. Masses are scaled "
                     "to sum to 1 unless --rho is given.",
      .output_help = plan_help,
      .example = "ot sinkhorn a.csv b.csv --epsilon 0.01 --divergence --json",
  });
  const PairInputs inputs(command);
  SinkhornOptions options;
  double rho = 0;
  std::filesystem::path map;
  program::Parameters& table = command.parameters;
  table.section("Solver");
  table.number("--epsilon", "", options.epsilon, 0, 1e100,
               "In units of cost. 0 takes one cell of blur on grids, and otherwise 1% of the "
               "spread of the costs.");
  table.number("--rho", "", rho, 0, 1e100,
               "Unbalanced transport: the price, in units of cost, of a marginal's KL divergence "
               "from its masses. 0 holds them exactly.");
  table.number("--tolerance", "", options.tolerance, 1e-14, 1,
               "Stop at this L1 error of the marginals.");
  table.number("--max-iterations", "", options.max_iterations, 0, 2e9, "Give up after this many.");
  table.toggle("--divergence", "", options.wants_divergence,
               "Also report the Sinkhorn divergence.");
  table.file("--map", map,
             "Write the barycentric projection: a row for each source, the mean of its targets.");
  program::DeviceOption device;
  device.declare(table);
  if (!command.parse(arguments)) return 0;
  options.device = device.device();
  check_array_output(command.output, inputs.files());
  check_array_output(map, inputs.files());
  program::check_distinct(map, command.output);
  if (rho > 0) options.rho = rho;
  options.wants_plan = !command.output.empty();
  options.wants_map = !map.empty();
  const PairInputs::Problem problem = inputs.read();

  const program::Stopwatch clock;
  const EntropicTransport result = inputs.solve(
      problem,
      [&](const auto& source, const auto& target) {
        return sinkhorn(source, target, inputs.cost, with_progress(options, command));
      },
      [&](const CostMatrix& matrix) {
        return sinkhorn_matrix(matrix.view(), matrix.source_masses, matrix.target_masses,
                               with_progress(options, command));
      });
  const double seconds = clock.seconds();

  if (result.status == Status::converged && options.wants_plan)
    write_plan(command.output, result.plan);
  if (result.status == Status::converged && options.wants_map) {
    const std::vector<std::size_t> shape{static_cast<std::size_t>(result.map.rows()),
                                         static_cast<std::size_t>(result.map.cols())};
    io::write_array(map, {shape, {result.map.data(), result.map.data() + result.map.size()}});
  }
  program::Json fields{{"cost", result.cost},
                       {"marginal_error", result.marginal_error},
                       {"iterations", result.iterations},
                       {"epsilon", result.epsilon},
                       {"objective", result.objective},
                       {"mass", result.mass},
                       {"device", device.used()}};
  if (options.wants_divergence) fields["divergence"] = result.divergence;
  return command.finish(result.status, seconds, fields, true);
}

}  // namespace ot::cli
