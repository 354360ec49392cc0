#include "entropic/dense_kernels.hpp"

#include <cmath>

namespace ot::entropic {
namespace {

using Fill = std::function<void(Index, Field&)>;

class DenseKernel : public HostKernel {
 public:
  DenseKernel(const DenseCosts& costs, double epsilon, Precision precision)
      : costs_(costs), scale_(1 / epsilon), precision_(precision) {}

  void sum_rows(const Field& on_targets, Field& out) const override {
    out.resize(costs_.sources);
    for_rows(out.size(), on_targets.size(),
             [&](Index i, Field& terms) { out[i] = sum(costs_.row, i, on_targets, terms); });
  }

  void sum_columns(const Field& on_sources, Field& out) const override {
    out.resize(costs_.targets);
    for_rows(out.size(), on_sources.size(),
             [&](Index j, Field& terms) { out[j] = sum(costs_.column, j, on_sources, terms); });
  }

 protected:
  double sum(const Fill& fill, Index index, const Field& in, Field& terms) const {
    fill(index, terms);
    terms = in - terms * scale_;
    // A point that reaches nothing gets a sum that is nil, yet cannot cancel an empty mass.
    const double total = log_sum_exp(terms.data(), terms.size(), precision_);
    return is_log_zero(total) ? -1e100 : total;
  }

  const DenseCosts& costs_;
  double scale_;
  Precision precision_;
};

class TabulatingKernel final : public DenseKernel {
 public:
  TabulatingKernel(const DenseCosts& costs, double epsilon)
      : DenseKernel(costs, epsilon, Precision::full) {}

  void sum_rows(const Field& on_targets, Field& out) const override {
    if (stale_) return tabulate(on_targets, out);
    const auto [weights, top] = weigh(on_targets, column_logs_);
    out.resize(costs_.sources);
    parallel_for(static_cast<int>((out.size() + 31) / 32), grain(32 * costs_.targets),
                 [&, &weights = weights](int band) {
                   const Index count = std::min<Index>(32, out.size() - 32 * band);
                   out.segment(32 * band, count) = table_.middleRows(32 * band, count) * weights;
                 });
    finish(costs_.row, on_targets, row_logs_, top, out);
  }

  void sum_columns(const Field& on_sources, Field& out) const override {
    if (table_.size() == 0) return DenseKernel::sum_columns(on_sources, out);
    const auto [weights, top] = weigh(on_sources, row_logs_);
    // A fixed number of bands of rows, added in order, gives the same sums at any thread count.
    constexpr int bands = 8;
    Matrix sums(bands, costs_.targets);
    parallel_for(bands, grain(table_.size() / bands), [&, &weights = weights](int band) {
      const Index first = table_.rows() * band / bands;
      const Index count = table_.rows() * (band + 1) / bands - first;
      sums.row(band) = weights.segment(first, count).transpose() * table_.middleRows(first, count);
    });
    out = sums.colwise().sum();
    finish(costs_.column, on_sources, column_logs_, top, out);
  }

 private:
  /// Entries and weights below e to this power are dropped, so no product is denormal.
  static constexpr double least_log = -340;

  static int grain(Index work) { return static_cast<int>(1 + 65536 / (work + 1)); }

  static void exponentiate_kept(Field& logs) {
    logs = (logs > least_log).select(logs, log_zero);
    exponentiate(logs.data(), logs.size());
  }

  /// The table's rows are scaled to the sums for this input, and then its columns to sum to 1.
  void tabulate(const Field& on_targets, Field& out) const {
    DenseKernel::sum_rows(on_targets, out);
    row_logs_ = (out > -1e99).select(-out, 0);
    DenseKernel::sum_columns(row_logs_, column_logs_);
    column_logs_ = (column_logs_ > -1e99).select(-column_logs_, 0);
    table_.resize(costs_.sources, costs_.targets);
    for_rows(costs_.sources, costs_.targets, [&](Index i, Field& row) {
      costs_.row(i, row);
      row = column_logs_ - row * scale_ + row_logs_[i];
      exponentiate_kept(row);
      table_.row(i) = row;
    });
    stale_ = false;
  }

  static std::pair<Vector, double> weigh(const Field& in, const Field& absorbed) {
    const double top = (in - absorbed).maxCoeff();
    Field weights = in - absorbed - top;
    exponentiate_kept(weights);
    return {weights, top};
  }

  /// Turns sums into logarithms. Any that is small enough for dropped terms to count is done again.
  void finish(const Fill& fill, const Field& in, const Field& absorbed, double top,
              Field& out) const {
    take_logarithms(out.data(), out.size());
    std::vector<Index> doubtful;
    for (Index i = 0; i < out.size(); ++i) {
      if (out[i] < least_log + 60) doubtful.push_back(i);
    }
    out += top - absorbed;
    for_rows(std::ssize(doubtful), in.size(),
             [&](Index k, Field& terms) { out[doubtful[k]] = sum(fill, doubtful[k], in, terms); });
    stale_ = stale_ || std::ssize(doubtful) > out.size() / 4;
  }

  mutable Matrix table_;  ///< exp(row_logs ⊕ column_logs − C / ε).
  mutable Field row_logs_;
  mutable Field column_logs_;
  mutable bool stale_ = true;
};

class TableKernel final : public HostKernel {
 public:
  TableKernel(const Matrix& table, double bias) : table_(table), bias_(bias) {}

  void sum_rows(const Field& on_targets, Field& out) const override {
    const double top = on_targets.maxCoeff();
    // Every sum has a term within the table's range of 1, so what is dropped here is lost in
    // rounding.
    const Field weights =
        exp_of((on_targets > top - max_table_range - 45).select(on_targets - top, log_zero));
    out = log_of(table_ * weights.matrix()) + (top + bias_);
  }

  void sum_columns(const Field& on_sources, Field& out) const override {
    sum_rows(on_sources, out);
  }

 private:
  const Matrix& table_;
  double bias_;
};

}  // namespace

std::unique_ptr<Kernel> table_kernel(const Matrix& table, double bias) {
  return std::make_unique<TableKernel>(table, bias);
}

std::unique_ptr<Kernel> dense_kernel(const DenseCosts& costs, double epsilon, Precision precision) {
  return std::make_unique<DenseKernel>(costs, epsilon, precision);
}

std::unique_ptr<Kernel> tabulating_kernel(const DenseCosts& costs, double epsilon) {
  return std::make_unique<TabulatingKernel>(costs, epsilon);
}

}  // namespace ot::entropic
