#pragma once

#include <functional>

#include "entropic/kernel.hpp"
#include "ot/core/cost.hpp"

namespace ot::entropic {

/// Costs that come a row or a column at a time.
struct DenseCosts {
  Index sources = 0;
  Index targets = 0;
  /// Each fills in all the costs of one source, or of one target. Forbidden pairs are infinite.
  std::function<void(Index source, Field& costs)> row;
  std::function<void(Index target, Field& costs)> column;
  bool tabulated = false;  ///< They are in memory, so a table of their size is no surprise.

  /// From the least to the greatest allowed cost, in a sample of the rows.
  [[nodiscard]] double spread() const;
};

DenseCosts matrix_costs(const MatrixView& costs);
/// Points for a spherical cost must not be zero.
DenseCosts point_costs(const Matrix& sources, const Matrix& targets, Cost cost);

/// Throws InputError unless ε is positive and finite.
void check_epsilon(double epsilon);

/// The ε of each level: ever larger, until it is a good part of the spread of the costs.
std::vector<double> annealing(double epsilon, double spread);

inline constexpr Index max_table_entries = Index{1} << 24;  // 128 MB.

/// Visits every pair in each product.
class DenseLadder final : public Ladder {
 public:
  DenseLadder(DenseCosts costs, double epsilon);

  /// Given the same costs, and symmetric, lets every kernel of a level use one table of K, where
  /// that is small and its entries are in the range of doubles.
  void share_tables(const Matrix& costs);

  [[nodiscard]] int levels() const override { return static_cast<int>(epsilons_.size()); }
  [[nodiscard]] double epsilon(int level) const override { return epsilons_[level]; }
  [[nodiscard]] std::unique_ptr<Kernel> kernel(int level, Precision precision) const override;
  [[nodiscard]] std::unique_ptr<Kernel> private_kernel(int level,
                                                       Precision precision) const override;

 private:
  DenseCosts costs_;
  std::vector<double> epsilons_;
  std::vector<Matrix>
      tables_;  ///< By level, for the costs less `least_cost_`. Empty if there is none.
  double least_cost_ = 0;
};

/// Calls body(index, buffer) for each of `count` rows of `length`, with a buffer for each thread.
template <class Body>
void for_rows(Index count, Index length, const Body& body) {
  const Index batch = 1 + 32768 / length;
  parallel_for(static_cast<int>((count + batch - 1) / batch), 1, [&](int k) {
    Field buffer(length);
    for (Index i = k * batch; i < std::min(count, (k + 1) * batch); ++i) body(i, buffer);
  });
}

}  // namespace ot::entropic
