#include "ot/radon/barycenter.hpp"

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "ot/core/error.hpp"
#include "ot/discrete/line.hpp"

namespace ot {
namespace {

RadonTransform transform_for(const std::vector<Grid>& grids) {
  if (grids.empty()) throw InputError("a barycenter needs at least one grid");
  for (const Grid& grid : grids) {
    if (grid.shape.size() != 2 || grid.shape != grids[0].shape)
      throw InputError("a Radon barycenter takes grids of two dimensions and one shape");
  }
  return {static_cast<Index>(grids[0].shape[0]), static_cast<Index>(grids[0].shape[1])};
}

/// A sharp edge makes a projection ring below 0. Clipping that would leave mass everywhere, but in
/// the running sum the ripples cancel. So that sum is replaced by the closest one that rises, by
/// pooling.
void make_running_sum(Eigen::Ref<Eigen::Array<float, 1, Eigen::Dynamic>> row) {
  struct Pool {
    double mean;
    int count;
  };
  std::vector<Pool> pools;
  pools.reserve(row.size());
  double sum = 0;
  for (const float mass : row) {
    Pool pool{sum += mass, 1};
    for (; !pools.empty() && pools.back().mean > pool.mean; pools.pop_back()) {
      pool.count += pools.back().count;
      pool.mean += (pools.back().mean - pool.mean) * pools.back().count / pool.count;
    }
    pools.push_back(pool);
  }
  Index at = 0;
  for (const auto [mean, count] : pools) {
    row.segment(at, count) = static_cast<float>(std::clamp(mean / sum, 0.0, 1.0));
    at += count;
  }
  row[at - 1] = 1;
}

/// The closest masses of sum 1 (Michelot). Besides clipping, that lowers all by one amount, which
/// takes out the faint streaks that come with the negative values.
Plane onto_simplex(Plane image) {
  const auto sum = [](const auto& values) {
    return values.rowwise().sum().template cast<double>().sum();
  };
  float level = 0;
  double mass = sum(image.max(0));
  for (int round = 0; round < 30 && mass > 1.001; ++round) {
    level += static_cast<float>((mass - 1) / static_cast<double>((image > level).count()));
    mass = sum((image - level).max(0));
  }
  image = (image - level).max(0) / static_cast<float>(mass);
  return image;
}

}  // namespace

RadonBarycenters::RadonBarycenters(const std::vector<Grid>& grids)
    : transform_(transform_for(grids)) {
  for (const Grid& grid : grids) {
    const Vector masses = normalized_masses(grid, fmt::format("grid {}", sums_.size()));
    const Plane image =
        masses.cast<float>().reshaped<Eigen::RowMajor>(grid.shape[0], grid.shape[1]);
    Plane lost = transform_.apply(image);
    Plane& sums = sums_.emplace_back(lost);
    parallel_for(static_cast<int>(sums.rows()), 16, [&](int row) {
      make_running_sum(sums.row(row));
      lost.row(row) -= sums.row(row);
      lost.row(row).tail(sums.cols() - 1) += sums.row(row).head(sums.cols() - 1);
    });
    residues_.push_back(transform_.inverse(lost, {.tolerance = 1e-3}).image);
  }
}

RadonBarycenter RadonBarycenters::solve(const Vector& weights,
                                        const RadonBarycenterOptions& options) const {
  const Vector shares = normalized_masses(weights, std::ssize(sums_), "weights");
  std::vector<double> positive;
  std::ranges::copy_if(shares, std::back_inserter(positive),
                       [](double share) { return share > 0; });
  Plane projections(sums_[0].rows(), sums_[0].cols());
  parallel_for(static_cast<int>(projections.rows()), 16, [&](int row) {
    std::vector<const float*> sums;
    for (Index s = 0; s < shares.size(); ++s) {
      if (shares[s] > 0) sums.push_back(&sums_[s](row, 0));
    }
    average_quantiles<float>(sums, positive,
                             {&projections(row, 0), static_cast<std::size_t>(projections.cols())});
  });
  auto [status, image, iterations] =
      options.rough ? RadonInverse{.image = transform_.rough_inverse(projections)}
                    : transform_.inverse(projections, options.inverse);
  if (status != Status::converged) return {status, {}, iterations};
  // The residue stays where its grid is, so it serves only while that has hardly moved.
  Index heaviest = 0;
  if (const double near = (shares.maxCoeff(&heaviest) - 0.98) / 0.02; near > 0)
    image += static_cast<float>(near) * residues_[heaviest];
  return {status, onto_simplex(std::move(image)), iterations};
}

}  // namespace ot
