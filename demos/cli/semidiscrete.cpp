#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "ot/io/array.hpp"
#include "ot/io/grid.hpp"
#include "ot/io/mesh.hpp"
#include "ot/semidiscrete/transport.hpp"

namespace ot::cli {
namespace {

using std::filesystem::path;

Domain read_density(const path& file, bool invert, int dimension) {
  const Grid grid = io::read_grid(file, invert);
  return program::about_file(
      file, [&] { return Domain::grid(grid, Vector::Zero(dimension), Vector::Ones(dimension)); });
}

Domain read_shape(const path& file, int dimension) {
  if (dimension == 2) {
    const Matrix corners = read_cloud(file, {}, "a polygon's corners, one a row").points;
    return program::about_file(file, [&] { return Domain::polygon({corners}); });
  }
  if constexpr (OT_HAS_MESHES != 0) {
    const Mesh mesh = io::read_mesh(file);
    return program::about_file(file, [&] { return Domain::mesh(mesh); });
  }
  throw InputError("this build has no CGAL, so it reads no meshes");
}

void write_cells(const path& file, const PowerDiagram& cells) {
  Matrix table(cells.masses.size(), cells.centroids.cols() + 1);
  table << cells.centroids, cells.masses;
  write_table(file, table);
}

}  // namespace

int semidiscrete_command(std::span<const std::string> arguments) {
  program::Command command({
      .name = "ot semidiscrete",
      .summary = "Cuts the unit square or cube into a cell for each site that has the site's mass, "
                 "at the least squared distance.",
      .inputs = "SITES",
      .inputs_help = "Points of 2 or 3 coordinates, one a row, as .npy or delimited text. They may "
                     "lie anywhere.",
      .output_help =
          "Write a weight w for each site p: .npy, .csv, .tsv or .txt. Its cell is where "
          "|x - p|^2 - w is least.",
      .example = "ot semidiscrete sites.csv --density photo.png --xy -o weights.csv --json",
  });
  path masses;
  path density;
  path shape;
  path cells;
  bool invert = false;
  bool xy = false;
  SemidiscreteOptions options;
  program::Parameters& table = command.parameters;
  table.section("Inputs");
  table.file("--mass", masses, "A mass for each site. By default they are equal.");
  table.file("--density", density,
             "An array or picture that is stretched over the square or cube. A site's coordinates "
             "follow the array's axes: in a picture, down and then across.");
  table.toggle(
      "--xy", "", xy,
      "With --density: take the axes in reverse, so that x runs across a picture and y down.");
  table.toggle("--invert", "", invert, "With --density: dark is mass, as in a drawing on white.");
  table.file("--inside", shape,
             "In place of the square or cube: a polygon's corners, one a row, or a closed mesh.");
  table.section("Solver");
  table.number("--tolerance", "", options.tolerance, 1e-12, 1,
               "The largest error of a cell's mass, relative to its site's.");
  table.number("--max-iterations", "", options.max_iterations, 0, 1e6,
               "Give up after this many Newton steps.");
  table.file("--cells", cells, "Also write a row for each cell: its centroid, then its mass.");
  if (!command.parse(arguments)) return 0;
  if (command.inputs.size() != 1) throw InputError("give one file of sites (see --help)");
  if ((invert || xy) && density.empty()) throw InputError("--invert and --xy need --density");
  if (!density.empty() && !shape.empty()) throw InputError("give --density or --inside, not both");
  for (const path& file : {command.output, cells})
    check_array_output(file, {command.inputs[0], masses, density, shape});
  program::check_distinct(command.output, cells);

  Cloud sites = read_cloud(command.inputs[0], masses);
  const int dimension = static_cast<int>(sites.points.cols());
  if (dimension != 2 && dimension != 3) {
    throw InputError(fmt::format("{}: sites have 2 or 3 coordinates, not {}",
                                 command.inputs[0].string(), dimension));
  }
  if (xy) sites.points.rowwise().reverseInPlace();
  const Domain domain = !density.empty() ? read_density(density, invert, dimension)
                        : !shape.empty() ? read_shape(shape, dimension)
                                         : Domain::unit(dimension);

  const program::Stopwatch clock;
  Semidiscrete result = semidiscrete_transport(domain, sites, with_progress(options, command));
  const double seconds = clock.seconds();

  if (result.status == Status::converged) {
    if (xy) result.cells.centroids.rowwise().reverseInPlace();
    const Vector& weights = result.weights;
    if (!command.output.empty()) {
      io::write_array(command.output, {{static_cast<std::size_t>(weights.size())},
                                       {weights.begin(), weights.end()}});
    }
    if (!cells.empty()) write_cells(cells, result.cells);
  }
  return command.finish(result.status, seconds,
                        {{"cost", result.cells.cost},
                         {"mass_error", result.mass_error},
                         {"iterations", result.iterations}},
                        true);
}

}  // namespace ot::cli
