#include "ot/fluid/fluid.hpp"

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "ot/io/array.hpp"
#include "ot/io/grid.hpp"
#include "ot/io/output.hpp"
#include "program/command.hpp"

namespace ot::cli {
namespace {

/// At the steps' ends, along a new first axis.
Array stacked(int steps, std::vector<std::size_t> shape, const std::function<Array(double)>& at) {
  shape.insert(shape.begin(), steps + 1);
  Array all{shape};
  for (int k = 0; k <= steps; ++k) {
    const Array now = at(1.0 * k / steps);
    all.values.insert(all.values.end(), now.values.begin(), now.values.end());
  }
  return all;
}

}  // namespace

int fluid_command(std::span<const std::string> arguments) {
  program::Command command({
      .name = "ot fluid",
      .summary = "Finds the flow of least kinetic energy from one density to another.",
      .inputs = "A B",
      .inputs_help = "Grids of one shape: arrays of 1 or 2 dimensions, or pictures. Each is scaled "
                     "to sum to 1.",
      .output_help = "Write the masses at times 0, 1/steps, ... 1, along a first axis, as .npy.",
      .example = "ot fluid a.png b.png --steps 32 -o masses.npy --velocity speeds.npy",
  });
  FluidOptions options;
  std::filesystem::path velocity;
  bool invert = false;
  program::Parameters& table = command.parameters;
  table.toggle("--invert", "", invert, "Dark is mass, as in a drawing on white.");
  table.number("--steps", "", options.steps, 2, 4096, "Of time.");
  table.file("--velocity", velocity,
             "Also write, as .npy, the velocity at those times and cells: down and across, in "
             "cells for the whole time.");
  table.number("--tolerance", "", options.tolerance, 1e-5, 1,
               "On the residual, relative to the flow.");
  table.number("--max-iterations", "", options.max_iterations, 0, 1e8, "Give up after this many.");
  if (!command.parse(arguments)) return 0;
  if (command.inputs.size() != 2) throw InputError("give two files, A and B (see --help)");
  for (const std::filesystem::path& file : {command.output, velocity}) {
    if (file.empty()) continue;
    io::check_extension(file, std::vector<std::string>{".npy"});
    io::check_output(file, command.inputs);
  }
  program::check_distinct(command.output, velocity);
  const std::array ends{io::read_grid(command.inputs[0], invert),
                        io::read_grid(command.inputs[1], invert)};
  for (const int k : {0, 1}) normalized_masses(ends[k], command.inputs[k].string());

  const program::Stopwatch clock;
  const Fluid flow = program::about_file(
      command.inputs[0].string() + " and " + command.inputs[1].string(),
      [&] { return fluid_transport(ends[0], ends[1], with_progress(options, command)); });
  const double seconds = clock.seconds();
  std::vector<std::size_t> shape = ends[0].shape;
  if (flow.status == Status::converged && !command.output.empty())
    io::write_array(command.output,
                    stacked(options.steps, shape, [&](double t) { return flow.density(t); }));
  shape.push_back(2);
  if (flow.status == Status::converged && !velocity.empty())
    io::write_array(velocity,
                    stacked(options.steps, shape, [&](double t) { return flow.velocity(t); }));
  return command.finish(
      flow.status, seconds,
      {{"cost", flow.cost}, {"error", flow.error}, {"iterations", flow.iterations}}, true);
}

}  // namespace ot::cli
