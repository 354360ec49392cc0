#include "entropic/cloud_ladder.hpp"

#include <array>

#include "entropic/grid_ladder.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "entropic/cloud_ladder.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ot::entropic::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// out += left × right, where left(i, k) is left[i × down + k × across]. The other two are
/// row-major with `columns` columns, a multiple of 8, and `rows` is a multiple of 4.
void multiply_add(const double* left, Index down, Index across, const double* right, double* out,
                  Index rows, Index inner, Index columns) {
  const hn::CappedTag<double, 4> tag;
  const auto width = static_cast<Index>(hn::Lanes(tag));
  for (Index i = 0; i < rows; i += 4) {
    for (Index j = 0; j < columns; j += 2 * width) {
      auto a0 = hn::Zero(tag), a1 = a0, a2 = a0, a3 = a0, b0 = a0, b1 = a0, b2 = a0, b3 = a0;
      for (Index k = 0; k < inner; ++k) {
        const auto first = hn::LoadU(tag, right + k * columns + j);
        const auto second = hn::LoadU(tag, right + k * columns + j + width);
        const auto add = [&](Index row, auto& a, auto& b) HWY_ATTR {
          const auto factor = hn::Set(tag, left[(i + row) * down + k * across]);
          a = hn::MulAdd(factor, first, a);
          b = hn::MulAdd(factor, second, b);
        };
        add(0, a0, b0), add(1, a1, b1), add(2, a2, b2), add(3, a3, b3);
      }
      const auto store = [&](Index row, auto a, auto b) HWY_ATTR {
        double* place = out + (i + row) * columns + j;
        hn::StoreU(hn::Add(a, hn::LoadU(tag, place)), tag, place);
        hn::StoreU(hn::Add(b, hn::LoadU(tag, place + width)), tag, place + width);
      };
      store(0, a0, b0), store(1, a1, b1), store(2, a2, b2), store(3, a3, b3);
    }
  }
}

}  // namespace ot::entropic::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ot::entropic {

HWY_EXPORT(multiply_add);

namespace {

constexpr Index batch = 32;

Index padded(Index count, Index multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

/// For each axis, the half kernel from every point to the lattice's places. There are always three:
/// a cloud of fewer dimensions has leading factors of one column of ones.
struct Factors {
  Index count;
  std::array<Matrix, 3> axes;

  Factors(const Matrix& points, const std::vector<Axis>& lattice, double variance)
      : count(points.rows()) {
    axes.fill(Matrix::Ones(padded(count, batch), 1));
    for (Index k = 0; k < points.cols(); ++k) {
      Matrix& factor = axes[3 - points.cols() + k];
      factor.setConstant(padded(count, batch), padded(lattice[k].size, 8), log_zero);
      parallel_for(static_cast<int>(count), 1024, [&](int i) {
        for (int j = 0; j < lattice[k].size; ++j)
          factor(i, j) = -std::pow(points(i, k) - lattice[k].at(j), 2) / variance;
      });
      exponentiate(factor.data(), factor.size());
    }
  }

  [[nodiscard]] Index leading() const { return padded(axes[0].cols() * axes[1].cols(), 8); }

  /// The products of the first two factors, for a batch of points.
  void fill_leading(Index first, Matrix& out) const {
    const Index width = axes[1].cols();
    for (Index i = 0; i < batch; ++i) {
      for (Index j = 0; j < axes[0].cols(); ++j) {
        out.row(i).segment(j * width, width) = axes[0](first + i, j) * axes[1].row(first + i);
      }
    }
  }
};

class LatticeKernel final : public HostKernel {
 public:
  LatticeKernel(const Factors& sources, const Factors& targets, double bias)
      : sources_(sources), targets_(targets), bias_(bias) {}

  void sum_rows(const Field& on_targets, Field& out) const override {
    run(targets_, sources_, on_targets, out);
  }
  void sum_columns(const Field& on_sources, Field& out) const override {
    run(sources_, targets_, on_sources, out);
  }

 private:
  void run(const Factors& from, const Factors& to, const Field& in, Field& out) const {
    const auto multiply = HWY_DYNAMIC_DISPATCH(multiply_add);
    const Index leading = from.leading();
    const Index last = from.axes[2].cols();
    const double largest = in.maxCoeff();
    Field weights = Field::Zero(padded(from.count, batch));
    weights.head(from.count) = exp_of(in - largest);

    // A fixed number of parts, added in order, gives the same sums at any thread count.
    constexpr int parts = 16;
    const auto for_batches = [&](const Factors& side, const auto& body) {
      const Index batches = padded(side.count, batch) / batch;
      parallel_for(parts, 1, [&](int part) {
        Matrix factors = Matrix::Zero(batch, leading);
        for (Index k = batches * part / parts; k < batches * (part + 1) / parts; ++k) {
          side.fill_leading(k * batch, factors);
          body(part, k * batch, factors);
        }
      });
    };
    std::vector<Matrix> lattices(parts, Matrix::Zero(leading, last));
    for_batches(from, [&](int part, Index first, const Matrix& factors) {
      const Matrix weighted = weights.segment(first, batch).matrix().asDiagonal() *
                              from.axes[2].middleRows(first, batch);
      multiply(factors.data(), 1, leading, weighted.data(), lattices[part].data(), leading, batch,
               last);
    });
    for (int part = 1; part < parts; ++part) lattices[0] += lattices[part];

    Field sums(padded(to.count, batch));
    for_batches(to, [&](int, Index first, const Matrix& factors) {
      Matrix gathered = Matrix::Zero(batch, last);
      multiply(factors.data(), leading, 1, lattices[0].data(), gathered.data(), batch, leading,
               last);
      sums.segment(first, batch) =
          gathered.cwiseProduct(to.axes[2].middleRows(first, batch)).rowwise().sum();
    });
    out = log_of(sums.head(to.count)) + (largest + bias_);
  }

  const Factors& sources_;
  const Factors& targets_;
  double bias_;
};

class LatticeLadder final : public Ladder {
 public:
  LatticeLadder(const Matrix& sources, const Matrix& targets, const std::vector<Axis>& lattice,
                double bias, double epsilon)
      : sources_(sources, lattice, epsilon / 2),
        targets_(targets, lattice, epsilon / 2),
        bias_(bias),
        epsilon_(epsilon) {}

  [[nodiscard]] int levels() const override { return 1; }
  [[nodiscard]] double epsilon(int /*level*/) const override { return epsilon_; }
  [[nodiscard]] std::unique_ptr<Kernel> kernel(int /*level*/,
                                               Precision /*precision*/) const override {
    return std::make_unique<LatticeKernel>(sources_, targets_, bias_);
  }

 private:
  Factors sources_;
  Factors targets_;
  double bias_;
  double epsilon_;
};

}  // namespace

std::unique_ptr<Ladder> lattice_ladder(const Matrix& sources, const Matrix& targets,
                                       double epsilon) {
  const Eigen::RowVectorXd low =
      sources.colwise().minCoeff().cwiseMin(targets.colwise().minCoeff());
  const Eigen::RowVectorXd high =
      sources.colwise().maxCoeff().cwiseMax(targets.colwise().maxCoeff());
  // The sums are not in the log domain, so the whole kernel must stay within a double's range.
  if (sources.cols() > 3 || (high - low).squaredNorm() > 640 * epsilon) return nullptr;
  std::vector<Axis> lattice;
  double bias = 0;
  double places = 1;
  for (Index k = 0; k < sources.cols(); ++k) {
    const auto [axis, weight] = midway_places(low[k], high[k], epsilon / 2, Precision::full);
    lattice.push_back(axis);
    bias += weight;
    places *= axis.size;
  }
  // A pair costs about as much as 15 of a lattice's multiplications.
  const auto n = static_cast<double>(sources.rows());
  const auto m = static_cast<double>(targets.rows());
  if ((places + 500) * (n + m) > 15 * n * m) return nullptr;
  return std::make_unique<LatticeLadder>(sources, targets, lattice, bias, epsilon);
}

}  // namespace ot::entropic
#endif
