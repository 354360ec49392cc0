// Measures material interpolation for the benchmarks.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "ot/graphics/material_interpolation.hpp"
#include "ot/io/array.hpp"
#include "ot/io/brdf.hpp"
#include "program/command.hpp"
#include "support/materials.hpp"

namespace {

using namespace ot;
using namespace ot::test;

/// The errors half way between two brushed metals, for each elevation, in the mean over azimuths.
void study_turn(const MaterialOptions& options, program::Json& fields) {
  const auto from = brushed(0);
  const auto to = brushed(45);
  const auto truth = brushed(22.5);
  const MaterialPointer ours = MaterialInterpolation(from, to, options).material(0.5);
  for (const int theta : {0, 30, 50, 70, 80}) {
    Eigen::Array2d errors = Eigen::Array2d::Zero();
    for (int k = 0; k < 6; ++k) {
      const Direction in = direction_at(theta * degree, (7 + 30 * k) * degree);
      const auto blend = [&](const Direction& out) -> Colour {
        return (from->reflect(in, out) + to->reflect(in, out)) / 2;
      };
      errors +=
          Eigen::Array2d(material_error(*ours, *truth, in), slice_error(blend, *truth, in)) / 6;
    }
    fields["turn"].push_back({theta, errors[0], errors[1]});
  }
}

/// The worst over incident directions that lie between the slices.
void study_pair(const MaterialInterpolation& pair, const std::array<MaterialPointer, 2>& ends,
                program::Json& fields) {
  const std::array tables{pair.table(0), pair.table(1)};
  const std::array whole{pair.material(0), pair.material(1)};
  const std::array times{0.1, 0.5, 0.8};
  const std::array between{pair.material(times[0]), pair.material(times[1]),
                           pair.material(times[2])};
  Eigen::Array3d worst = Eigen::Array3d::Zero();
  for (const double theta : {3, 19, 33, 47, 61, 72, 80}) {
    const Direction in = direction_at(theta * degree, 0.4);
    const std::array albedos{albedo_of(*ends[0], in), albedo_of(*ends[1], in)};
    for (const int end : {0, 1}) {
      worst[0] = std::max(worst[0], material_error(*whole[end], *ends[end], in));
      worst[1] = std::max(worst[1], material_error(tables[end], *ends[end], in));
    }
    for (std::size_t k = 0; k < times.size(); ++k) {
      const Colour blend = albedos[0] + times[k] * (albedos[1] - albedos[0]);
      worst[2] = std::max(worst[2], (albedo_of(*between[k], in) / blend - 1).abs().maxCoeff());
    }
  }
  fields["errors"] = {worst[0], worst[1], worst[2]};
}

Array rows(const Matrix& matrix) {
  return {{static_cast<std::size_t>(matrix.rows()), static_cast<std::size_t>(matrix.cols())},
          {matrix.data(), matrix.data() + matrix.size()}};
}

/// Each side of each slice's green channel: rows of x, y, z and the value, and of x, y, z, the
/// width and the mass.
void write_slices(const MaterialGrid& grid, const std::array<MaterialPointer, 2>& ends,
                  int particles, const std::filesystem::path& folder) {
  for (std::size_t s = 0; s < grid.slices().size(); ++s) {
    for (const int end : {0, 1}) {
      const MaterialGrid::Slice& slice = grid.slices()[s];
      const auto [sites, values, importance] =
          slice_function(slice, sample_slice(*ends[end], slice).col(1));
      const Particles fit = fit_particles(sites, values, importance, {.max_particles = particles});
      Matrix samples(sites.size(), 4);
      samples << sites.points(), values;
      Matrix kernels(fit.masses.size(), 5);
      kernels << fit.centres, fit.widths, fit.masses;
      io::write_array(folder / fmt::format("samples_{}_{}.npy", s, end), rows(samples));
      io::write_array(folder / fmt::format("particles_{}_{}.npy", s, end), rows(kernels));
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  return program::guarded_main("bench-materials", argc, argv, [](auto arguments) {
    program::Command command({.name = "bench-materials", .inputs = "[A.bsdf B.bsdf]"});
    MaterialOptions options;
    bool study = false;
    command.parameters.toggle("--coarse", "", options.coarse, "As the preview.");
    command.parameters.number("--bands", "", options.bands, 1, 6, "");
    command.parameters.number("--particles", "", options.particles, 2, 1e5, "");
    command.parameters.toggle("--study", "", study, "Report errors too.");
    if (!command.parse(arguments)) return 0;
    std::array<MaterialPointer, 2> ends{brushed(0), brushed(45)};
    for (std::size_t k = 0; k < command.inputs.size(); ++k)
      ends.at(k) = rgl_material(io::read_rgl(command.inputs[k]));

    const program::Stopwatch clock;
    const MaterialInterpolation pair(ends[0], ends[1], options);
    const double seconds = clock.seconds();
    program::Json fields{{"slices", pair.grid()->slices().size()}};
    if (study) study_pair(pair, ends, fields);
    if (study && command.inputs.empty()) study_turn(options, fields);
    if (!command.output.empty())
      write_slices(*pair.grid(), ends, options.particles, command.output);
    return command.finish(pair.status(), seconds, fields, true);
  });
}
