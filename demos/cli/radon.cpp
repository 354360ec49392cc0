#include "cli/radon.hpp"

#include "ot/core/error.hpp"
#include "ot/discrete/line.hpp"
#include "ot/radon/barycenter.hpp"

namespace ot::cli {

Barycenter radon_barycenter(const Support& support, const std::vector<Vector>& histograms,
                            const Vector& weights, const BarycenterOptions& options) {
  const auto* grid = std::get_if<GridSupport>(&support);
  if (grid == nullptr || grid->shape.size() > 2)
    throw InputError("--method radon takes grids of 1 or 2 dimensions, and no --matrix");
  if (grid->shape.size() == 1 || std::ranges::min(grid->shape) == 1)
    return {.masses = barycenter_on_line(histograms, weights)};
  if constexpr (has_radon) {
    std::vector<Grid> grids;
    grids.reserve(histograms.size());
    for (const Vector& masses : histograms)
      grids.push_back({grid->shape, {masses.begin(), masses.end()}});
    const RadonBarycenter found = RadonBarycenters(grids).solve(
        weights, {.inverse = {options.tolerance, options.max_iterations, options.progress}});
    Vector masses = found.masses.reshaped<Eigen::RowMajor>().cast<double>();
    return {
        .status = found.status, .masses = masses / masses.sum(), .iterations = found.iterations};
  }
  throw InputError("this build has no FFTW");
}

}  // namespace ot::cli
