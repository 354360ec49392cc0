// Times the Radon transform and its barycenters.

#include <nlohmann/json.hpp>

#include "ot/io/array.hpp"
#include "ot/radon/barycenter.hpp"
#include "program/command.hpp"

int main(int argc, char** argv) {
  using namespace ot;
  return program::guarded_main("bench-radon", argc, argv, [](auto arguments) {
    program::Command command({.name = "bench-radon", .inputs = "G1 G2 G3"});
    enum class Work { transform, preview, all };
    Work work = Work::all;
    command.parameters.choice(
        "--work", "", work,
        {{Work::transform, "transform"}, {Work::preview, "preview"}, {Work::all, "all"}},
        "One transform, one rough barycenter, or 32 converged ones with their set-up.");
    if (!command.parse(arguments)) return 0;
    std::vector<Grid> grids;
    for (const auto& file : command.inputs) grids.push_back(io::read_array(file));
    const auto weights = [](int k) { return Vector{{1.0 + k % 4, 1.0 + k % 7, 0.2 * k + 0.5}}; };

    program::Stopwatch clock;
    Status status = Status::converged;
    program::Json fields = program::Json::object();
    if (work == Work::transform) {
      const auto side = static_cast<Index>(grids.at(0).shape[0]);
      const Plane image =
          Eigen::Map<const Matrix>(grids[0].values.data(), side, side).cast<float>();
      const RadonTransform radon(side, side);
      clock = {};
      const Plane projections = radon.apply(image);
      const double seconds = clock.seconds();
      fields["error"] =
          (radon.inverse(projections).image - image).abs().maxCoeff() / image.maxCoeff();
      return command.finish(status, seconds, fields, true);
    }
    const RadonBarycenters barycenters(grids);
    if (work == Work::preview) clock = {};
    for (int k = 0; k < (work == Work::preview ? 1 : 32) && status == Status::converged; ++k)
      status = barycenters.solve(weights(k), {.rough = work == Work::preview}).status;
    return command.finish(status, clock.seconds(), fields, true);
  });
}
