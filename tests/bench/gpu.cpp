// Times a barycenter on a card that has already started and compiled its shaders, as the peers'
// cards have. The solver is new each time, and sending and fetching the grids counts.

#include <nlohmann/json.hpp>

#include "ot/entropic/barycenter.hpp"
#include "ot/gpu/device.hpp"
#include "ot/io/array.hpp"
#include "program/command.hpp"

int main(int argc, char** argv) {
  using namespace ot;
  return program::guarded_main("bench-gpu", argc, argv, [](auto arguments) {
    program::Command command({.name = "bench-gpu", .inputs = "GRIDS"});
    GridSupport support{.device = gpu_always()};
    command.parameters.number("--blur", "", support.blur, 0.05, 1e4, "In cells.");
    if (!command.parse(arguments)) return 0;
    const Array stack = io::read_array(command.inputs.at(0));
    support.shape.assign(stack.shape.begin() + 1, stack.shape.end());
    const auto count = static_cast<Index>(stack.shape.at(0));
    const auto rows = Matrix::Map(stack.values.data(), count, std::ssize(stack.values) / count);
    const std::vector<Vector> grids(rows.rowwise().begin(), rows.rowwise().end());
    Barycenter result;
    double seconds = HUGE_VAL;
    for (int round = 0; round < 5; ++round) {
      const program::Stopwatch clock;
      result = barycenter(support, grids);
      seconds = std::min(seconds, clock.seconds());
    }
    io::write_array(command.output, {support.shape, {result.masses.begin(), result.masses.end()}});
    return command.finish(result.status, seconds, {{"card", gpu_name()}}, true);
  });
}
