// Solves many small problems one after another, as a program that links the library would.

#include <nlohmann/json.hpp>

#include "ot/discrete/exact.hpp"
#include "ot/io/array.hpp"
#include "program/command.hpp"

int main(int argc, char** argv) {
  using namespace ot;
  return program::guarded_main("bench-small-solves", argc, argv, [](auto arguments) {
    program::Command command(
        {.name = "bench-small-solves",
         .inputs = "PROBLEMS",
         .inputs_help = "An array of problems x 2 sides x points x (x, y, mass)."});
    if (!command.parse(arguments)) return 0;
    const Array array = io::read_array(command.inputs.at(0));
    const auto points = static_cast<Index>(array.shape.at(2));
    std::vector<Cloud> clouds;
    for (std::size_t start = 0; start < array.values.size(); start += 3 * points) {
      const Eigen::Map<const Matrix> rows(&array.values[start], points, 3);
      clouds.push_back({rows.leftCols(2), rows.col(2)});
    }
    const program::Stopwatch clock;
    double total = 0;
    for (std::size_t k = 0; k < clouds.size(); k += 2)
      total += exact(clouds[k], clouds[k + 1]).cost;
    return command.finish(Status::converged, clock.seconds(), {{"cost", total}}, true);
  });
}
