// Times the sliced transfer of every pixel of one picture to the colours of another.

#include <nlohmann/json.hpp>

#include "cli/inputs.hpp"
#include "ot/sliced/sliced.hpp"
#include "program/command.hpp"

int main(int argc, char** argv) {
  using namespace ot;
  return program::guarded_main("bench-colours", argc, argv, [](auto arguments) {
    program::Command command({.name = "bench-colours", .inputs = "A B"});
    if (!command.parse(arguments)) return 0;
    const Cloud source = cli::read_cloud(command.inputs.at(0), {});
    const Cloud target = cli::read_cloud(command.inputs.at(1), {});
    const program::Stopwatch clock;
    const MovedPoints binned = sliced_match_binned(source, target);
    const double seconds = clock.seconds();
    const auto left = [&](const MovedPoints& moved) {
      return std::sqrt(sliced_cost({moved.points}, target, {.directions = 21, .seed = 1}).cost);
    };
    return command.finish(
        binned.status, seconds,
        {{"binned", left(binned)}, {"sorted", left(sliced_match(source, target))}}, true);
  });
}
