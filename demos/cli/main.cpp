#include <array>

#include "cli/commands.hpp"
#include "program/subcommands.hpp"

namespace {

using ot::program::Subcommand;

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

}  // namespace

int main(int argc, char** argv) {
  return ot::program::run_subcommand({.name = "ot",
                                      .summary = "Optimal transport solvers.",
                                      .example = "ot exact a.csv b.csv --json"},
                                     subcommands, argc, argv);
}
