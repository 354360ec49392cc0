#include "entropic/dense_ladder.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "entropic/dense_kernels.hpp"
#include "ot/core/error.hpp"

namespace ot::entropic {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

using Fill = std::function<void(Index, Field&)>;

Fill rows_of(Matrix costs) {
  costs = (costs.array() < forbidden_cost).select(costs, infinity);
  return [kept = std::make_shared<const Matrix>(std::move(costs))](Index i, Field& out) {
    out = kept->row(i);
  };
}

Fill costs_from(const Matrix& queries, const Matrix& others, Cost cost) {
  if (is_spherical(cost)) {
    return [queries, others, cost](Index i, Field& out) {
      const auto size = static_cast<std::size_t>(queries.cols());
      for (Index j = 0; j < others.rows(); ++j)
        out[j] = evaluate(cost, {&queries(i, 0), size}, {&others(j, 0), size});
    };
  }
  return [queries, axes = Eigen::ArrayXXd(others), cost](Index i, Field& out) {
    fill_distances(&queries(i, 0), axes, cost, out);
  };
}

}  // namespace

double DenseCosts::spread() const {
  double low = infinity;
  double high = -infinity;
  Field costs(targets);
  for (Index i = 0; i < sources; i += 1 + sources / 64) {
    row(i, costs);
    low = std::min(low, costs.minCoeff());
    high = std::max(high, (costs < infinity).select(costs, -infinity).maxCoeff());
  }
  return high > low ? high - low : 0;
}

DenseCosts matrix_costs(const MatrixView& costs) {
  return {costs.rows(), costs.cols(), rows_of(costs), rows_of(costs.transpose()), true};
}

DenseCosts point_costs(const Matrix& sources, const Matrix& targets, Cost cost) {
  return {sources.rows(), targets.rows(), costs_from(sources, targets, cost),
          costs_from(targets, sources, cost)};
}

void check_epsilon(double epsilon) {
  if (epsilon >= 1e-100 && epsilon <= 1e100) return;
  throw InputError(fmt::format("epsilon must be from 1e-100 to 1e100, not {}", epsilon));
}

std::vector<double> annealing(double epsilon, double spread) {
  std::vector<double> epsilons{epsilon};
  // Past 4^20, the digits of a level's potentials would mean nothing on the last.
  while (epsilons.size() <= 20 && epsilons.back() < spread / 200)
    epsilons.push_back(4 * epsilons.back());
  return epsilons;
}

DenseLadder::DenseLadder(DenseCosts costs, double epsilon)
    : costs_(std::move(costs)), epsilons_(annealing(epsilon, costs_.spread())) {}

void DenseLadder::share_tables(const Matrix& costs) {
  if (costs.size() > max_table_entries / 4) return;
  least_cost_ = costs.minCoeff();
  tables_.resize(levels());
  for (int level = 0; level < levels(); ++level) {
    if (costs.maxCoeff() - least_cost_ <= max_table_range * epsilon(level))
      tables_[level] = ((least_cost_ - costs.array()) / epsilon(level)).exp();
  }
}

std::unique_ptr<Kernel> DenseLadder::kernel(int level, Precision precision) const {
  if (level < std::ssize(tables_) && tables_[level].size() > 0)
    return table_kernel(tables_[level], -least_cost_ / epsilon(level));
  return dense_kernel(costs_, epsilon(level), precision);
}

std::unique_ptr<Kernel> DenseLadder::private_kernel(int level, Precision precision) const {
  if (!costs_.tabulated && costs_.sources * costs_.targets > max_table_entries)
    return kernel(level, precision);
  return tabulating_kernel(costs_, epsilon(level));
}

}  // namespace ot::entropic
