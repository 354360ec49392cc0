#include "cli/pair_inputs.hpp"

#include <fmt/format.h>

#include "cli/inputs.hpp"
#include "ot/io/grid.hpp"

namespace ot::cli {

using std::filesystem::path;

Eigen::Map<const Matrix> CostMatrix::view() const {
  return as_matrix(costs);
}

PairInputs::PairInputs(program::Command& command) : command_(command) {
  program::Parameters& table = command.parameters;
  table.section("Inputs");
  table.toggle(
      "--grid", "", grid_,
      "A and B are grids of masses: arrays of 1 to 3 dimensions or pictures, with cells at "
      "integer coordinates.");
  table.toggle("--invert", "", invert_, "With --grid: dark is mass, as in a drawing on white.");
  table.file("--mass-a", source_masses_, "A mass for each source. By default they are equal.");
  table.file("--mass-b", target_masses_, "A mass for each target. By default they are equal.");
  table.file("--matrix", matrix_,
             "In place of A and B: costs, a row for each source and a column for each target. "
             "A cost of 1e30 or more, or inf, forbids its pair.");
  table.choice(
      "--cost", "", cost,
      {{Cost::sqeuclidean, "sqeuclidean"},
       {Cost::euclidean, "euclidean"},
       {Cost::cityblock, "cityblock"},
       {Cost::geodesic, "geodesic"},
       {Cost::sqgeodesic, "sqgeodesic"}},
      "The cost of moving a unit of mass. Geodesic costs are angles between directions, in "
      "radians.");
}

void PairInputs::check_flags() const {
  if (!matrix_.empty()) {
    if (!command_.inputs.empty() || grid_ || cost != Cost::sqeuclidean) {
      throw InputError("--matrix replaces A, B, --grid and --cost");
    }
  } else if (command_.inputs.size() != 2) {
    throw InputError("give two files, A and B, or --matrix (see --help)");
  }
  if (invert_ && !grid_) throw InputError("--invert needs --grid");
  if (grid_ && !(source_masses_.empty() && target_masses_.empty())) {
    throw InputError("a grid holds its own masses: drop --mass-a and --mass-b");
  }
}

program::Paths PairInputs::files() const {
  program::Paths files = command_.inputs;
  files.insert(files.end(), {matrix_, source_masses_, target_masses_});
  return files;
}

std::string PairInputs::names() const {
  if (!matrix_.empty()) return matrix_.string();
  return fmt::format("{} and {}", command_.inputs[0].string(), command_.inputs[1].string());
}

PairInputs::Problem PairInputs::read() const {
  check_flags();
  if (!matrix_.empty()) {
    CostMatrix matrix{read_table(matrix_, "a matrix of costs")};
    matrix.source_masses = read_masses(source_masses_, matrix.view().rows());
    matrix.target_masses = read_masses(target_masses_, matrix.view().cols());
    return matrix;
  }
  const path& a = command_.inputs[0];
  const path& b = command_.inputs[1];
  if (!grid_) {
    constexpr std::string_view expected = "one point a row (or pass --grid)";
    return Pair<Cloud>{read_cloud(a, source_masses_, expected),
                       read_cloud(b, target_masses_, expected)};
  }
  Pair<Grid> grids{io::read_grid(a, invert_), io::read_grid(b, invert_)};
  normalized_masses(grids.source, a.string());
  normalized_masses(grids.target, b.string());
  return grids;
}

}  // namespace ot::cli
