// Exact transport with costs that are looked up: in a matrix, or by the caller's function.

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "discrete/checks.hpp"
#include "discrete/problem.hpp"

namespace ot {
namespace {

using discrete::infinity;
using discrete::Side;
using discrete::Sites;

/// The places of the sites, in the order of their ids, which is the order of a matrix's memory.
std::vector<int> by_id(const Sites& sites) {
  std::vector<int> order(sites.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int place) { return sites.ids[place]; });
  return order;
}

/// Looks at every pair. `Table` is called as table(source, target).
template <class Table>
class TablePricer final : public discrete::Pricer {
 public:
  TablePricer(const Sites& queries, const Sites& others, const Table& table)
      : queries_(queries),
        others_(others),
        table_(table),
        query_order_(by_id(queries)),
        other_order_(by_id(others)) {}

  [[nodiscard]] double cost(int query, int other) const override {
    const int q = queries_.ids[query];
    const int o = others_.ids[other];
    const double value = queries_.side == Side::source ? table_(q, o) : table_(o, q);
    return value < forbidden_cost ? value : infinity;
  }

  void price(std::span<const double> other_duals, discrete::Shortlists& lists,
             const Progress& progress) override {
    std::vector<int> ids(other_order_.size());
    std::vector<double> duals(other_order_.size());
    for (std::size_t k = 0; k < ids.size(); ++k) {
      ids[k] = others_.ids[other_order_[k]];
      duals[k] = other_duals[other_order_[k]];
    }
    // Rows go one at a time. Columns go in bands, so that memory is still read along rows.
    const int band = queries_.side == Side::source ? 1 : column_band;
    const int bands = (queries_.size() + band - 1) / band;
    parallel_for(bands, 1 + 16384 / band / others_.size(), [&](int index) {
      if (progress.cancelled()) return;
      // Starting at another place each time spreads ties over the other side.
      const auto first = static_cast<int>(Index{index} * others_.size() / bands);
      for (const auto& [from, to] : {std::pair{first, others_.size()}, std::pair{0, first}}) {
        if (queries_.side == Side::source) {
          scan_row(query_order_[index], from, to, ids.data(), duals.data(), lists);
        } else {
          scan_columns(index * band, from, to, ids.data(), duals.data(), lists);
        }
      }
    });
  }

 private:
  static constexpr int column_band = 512;

  void offer(int query, int k, double cost, double value, discrete::Shortlists& lists) const {
    if (cost < forbidden_cost) lists.offer(query, {value, cost, other_order_[k]});
  }

  void scan_row(int query, int from, int to, const int* ids, const double* duals,
                discrete::Shortlists& lists) const {
    const Table table = table_;
    const int source = queries_.ids[query];
    double limit = lists.limits()[query];
    for (int k = from; k < to; ++k) {
      const double cost = table(source, ids[k]);
      if (cost - duals[k] < limit) [[unlikely]] {
        offer(query, k, cost, cost - duals[k], lists);
        limit = lists.limits()[query];
      }
    }
  }

  void scan_columns(int first, int from, int to, const int* ids, const double* duals,
                    discrete::Shortlists& lists) const {
    const Table table = table_;
    const int count = std::min(column_band, queries_.size() - first);
    const int* queries = &query_order_[first];
    std::array<int, column_band> targets;
    std::array<double, column_band> limits;
    for (int c = 0; c < count; ++c) {
      targets[c] = queries_.ids[queries[c]];
      limits[c] = lists.limits()[queries[c]];
    }
    for (int k = from; k < to; ++k) {
      const int source = ids[k];
      const double dual = duals[k];
      for (int c = 0; c < count; ++c) {
        const double cost = table(source, targets[c]);
        if (cost - dual < limits[c]) [[unlikely]] {
          offer(queries[c], k, cost, cost - dual, lists);
          limits[c] = lists.limits()[queries[c]];
        }
      }
    }
  }

  const Sites& queries_;
  const Sites& others_;
  Table table_;
  std::vector<int> query_order_;
  std::vector<int> other_order_;
};

/// Places each of `count` sites by its costs to a few sites of the other side, less their mean,
/// which a dual absorbs. Where the costs come from a geometry, this recovers its neighbourhoods.
template <class Lookup>
Matrix embed(Index count, Index others, const Lookup& lookup) {
  constexpr Index landmarks = 8;
  Matrix points(count, landmarks);
  for (Index i = 0; i < count; ++i) {
    for (Index k = 0; k < landmarks; ++k) {
      // Steps of the golden ratio fall in line with no lattice.
      const double turn = std::fmod(0.3 + 0.6180339887 * static_cast<double>(k), 1);
      const double cost =
          lookup(static_cast<int>(i), static_cast<int>(turn * static_cast<double>(others)));
      points(i, k) = cost < forbidden_cost ? cost : 0;
    }
  }
  points.colwise() -= points.rowwise().mean().eval();
  // Unrelated costs spread equally over all axes, and clusters of them would only mislead.
  const Matrix centred = points.rowwise() - points.colwise().mean();
  const Matrix covariance = centred.transpose() * centred;
  const bool unrelated = covariance.norm() < 0.41 * covariance.trace();  // 1/√7 is 0.38.
  return unrelated ? Matrix(count, 0) : points;
}

template <class Table>
Transport solve_table(const Table& table, const Vector& a, const Vector& b,
                      const ExactOptions& options) {
  const int rows = static_cast<int>(a.size());
  const int columns = static_cast<int>(b.size());
  parallel_for(rows, 1 + 16384 / columns, [&](int i) {
    if (options.progress.cancelled()) return;
    for (int j = 0; j < columns; ++j) discrete::check_cost(table(i, j), i, j);
  });
  if (options.progress.cancelled()) return {.status = Status::cancelled};

  const auto transposed = [&](int j, int i) { return table(i, j); };
  Transport result = solve_problem(
      make_sites(Side::source, embed(rows, columns, table), a),
      make_sites(Side::target, embed(columns, rows, transposed), b), discrete::Points::hints,
      [&](const Sites& queries, const Sites& others) {
        return std::make_unique<TablePricer<Table>>(queries, others, table);
      },
      options);
  discrete::measure(result, a, b, table);
  return result;
}

}  // namespace

Transport exact_matrix(const MatrixView& costs, const Vector& source_masses,
                       const Vector& target_masses, const ExactOptions& options) {
  const Vector a = discrete::checked_masses(source_masses, costs.rows(), "source");
  const Vector b = discrete::checked_masses(target_masses, costs.cols(), "target");
  const auto table = [data = costs.data(), stride = costs.outerStride()](int i, int j) {
    return data[i * stride + j];
  };
  return solve_table(table, a, b, options);
}

Transport exact_function(const std::function<double(int source, int target)>& cost,
                         const Vector& source_masses, const Vector& target_masses,
                         const ExactOptions& options) {
  const Vector a = discrete::checked_masses(source_masses, source_masses.size(), "source");
  const Vector b = discrete::checked_masses(target_masses, target_masses.size(), "target");
  return solve_table(std::cref(cost), a, b, options);
}

}  // namespace ot
