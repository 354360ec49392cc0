#include <fmt/format.h>

#include <array>

#include "cli/commands.hpp"
#include "program/command.hpp"

namespace {

struct Subcommand {
  std::string_view name;
  std::string_view summary;
  int (*run)(std::span<const std::string>);
};

constexpr std::array subcommands {
  Subcommand{"exact", "The optimal plan between point clouds or grids, or for a cost matrix",
             ot::cli::exact_command},
      Subcommand{"sinkhorn", "The entropic plan between the same, balanced or not",
                 ot::cli::sinkhorn_command},
      Subcommand{"barycenter", "The weighted mean of grids", ot::cli::barycenter_command},
      Subcommand{"coordinates", "The weights whose barycenter is closest to a grid",
                 ot::cli::coordinates_command},
      Subcommand{"semidiscrete", "The power cells that carry a density to points",
                 ot::cli::semidiscrete_command},
      Subcommand{"sliced", "The distance between clouds along many lines, whole or partial",
                 ot::cli::sliced_command},
      Subcommand{"sliced-barycenter", "The weighted mean of point clouds",
                 ot::cli::sliced_barycenter_command},
      Subcommand{"gaussian", "The distance, map and barycenter of Gaussians",
                 ot::cli::gaussian_command},
#if OT_HAS_RADON
      Subcommand{"fluid", "The density and velocity at every time between two grids",
                 ot::cli::fluid_command},
#endif
};

int dispatch(std::span<const std::string> arguments) {
  if (arguments.empty()) throw ot::InputError("name a command (see --help)");
  const std::string& first = arguments.front();
  for (const Subcommand& subcommand : subcommands) {
    if (subcommand.name == first) return subcommand.run(arguments.subspan(1));
  }
  if (first == "--version") {
    fmt::print("ot {}\n", ot::program::version());
    return 0;
  }
  if (first != "--help" && first != "-h") {
    throw ot::InputError(fmt::format("there is no command '{}' (see --help)", first));
  }
  fmt::print("Optimal transport solvers.\n\nUsage: ot COMMAND [arguments]\n\n");
  for (const Subcommand& subcommand : subcommands) {
    fmt::print("  {:<18} {}\n", subcommand.name, subcommand.summary);
  }
  fmt::print(
      "\n'ot COMMAND --help' lists a command's options.\n\nExample:\n  ot exact a.csv b.csv "
      "--json\n");
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  return ot::program::guarded_main("ot", argc, argv, dispatch);
}
