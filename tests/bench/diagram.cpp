// Times one power diagram, from nothing, in the unit square or cube.

#include <nlohmann/json.hpp>

#include "ot/io/array.hpp"
#include "ot/semidiscrete/power_diagram.hpp"
#include "program/command.hpp"

int main(int argc, char** argv) {
  using namespace ot;
  return program::guarded_main("bench-diagram", argc, argv, [](auto arguments) {
    program::Command command({.name = "bench-diagram", .inputs = "SITES"});
    if (!command.parse(arguments)) return 0;
    const Array array = io::read_array(command.inputs.at(0));
    const Eigen::Map<const Matrix> sites(array.values.data(), static_cast<Index>(array.shape.at(0)),
                                         static_cast<Index>(array.shape.at(1)));
    const program::Stopwatch clock;
    const PowerDiagram diagram = power_diagram(Domain::unit(static_cast<int>(sites.cols())), sites);
    const double seconds = clock.seconds();
    return command.finish(Status::converged, seconds,
                          {{"masses", std::vector(diagram.masses.begin(), diagram.masses.end())}},
                          false);
  });
}
