#include "entropic/footprints.hpp"

#include <cmath>

#include "discrete/sites.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "entropic/footprints.cpp"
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

constexpr int max_batch = 128;
constexpr int least_split = 8;
/// Of a Gaussian over a batch's box, in the logarithm. Every sum then has a term that is far above
/// those which underflow.
constexpr double max_range = 620;
/// What a batch costs for each place, in multiplications, apart from its points.
constexpr int overhead = 40;

Index padded(Index count, Index multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

class Batcher {
 public:
  Batcher(const SortedCloud& cloud, const Lattice& lattice) : cloud_(cloud), lattice_(lattice) {}

  /// Adds the batches for a cell of the tree, and returns their cost.
  double cover(int depth, int cell, std::vector<Batch>& batches) const {
    const Index total = cloud_.points.rows();
    Batch whole{discrete::cell_start(total, depth, cell)};
    whole.count = discrete::cell_start(total, depth, cell + 1) - whole.first;
    const double together = whole.count > max_batch ? HUGE_VAL : measure(whole);
    const std::size_t before = batches.size();
    if (whole.count >= (std::isfinite(together) ? least_split : 2)) {
      const double left = cover(depth + 1, 2 * cell, batches);
      const double apart =
          std::isfinite(left) ? left + cover(depth + 1, 2 * cell + 1, batches) : left;
      if (apart <= together) return apart;
    }
    batches.resize(before);
    batches.push_back(whole);
    return together;
  }

 private:
  /// Sets the batch's box, and returns its cost.
  double measure(Batch& batch) const {
    const Index dimension = cloud_.points.cols();
    double range = 0;
    for (Index k = 0; k < dimension; ++k) {
      const Axis& axis = lattice_.axes[k];
      const auto along = cloud_.points.col(k).segment(batch.first, batch.count);
      const double low = along.minCoeff();
      const double high = along.maxCoeff();
      const double from = std::lerp(low, cloud_.other_low[k], lattice_.share) - lattice_.margin;
      const double to = std::lerp(high, cloud_.other_high[k], lattice_.share) + lattice_.margin;
      const int first = std::max(static_cast<int>(std::ceil((from - axis.origin) / axis.step)), 0);
      const int last = std::min(static_cast<int>((to - axis.origin) / axis.step), axis.size - 1);
      batch.start[3 - dimension + k] = first;
      batch.size[3 - dimension + k] = last - first + 1;
      range += std::pow(std::max(high - axis.at(first), axis.at(last) - low), 2);
    }
    if (range / (2 * lattice_.variance) > max_range) return HUGE_VAL;
    const Index places = batch.size[0] * padded(batch.size[1], 4) * padded(batch.size[2], 8);
    return static_cast<double>(places * (padded(batch.count, 4) + overhead) + 500 * batch.count);
  }

  const SortedCloud& cloud_;
  const Lattice& lattice_;
};

}  // namespace

double Lattice::places() const {
  double count = 1;
  for (const Axis& axis : axes) count *= axis.size;
  return count;
}

Batches cheapest_batches(const SortedCloud& cloud, const Lattice& lattice) {
  Batches batches;
  batches.cost = Batcher(cloud, lattice).cover(0, 0, batches.all);
  return batches;
}

Footprints::Footprints(const SortedCloud& cloud, const Lattice& lattice)
    : cloud_(cloud), batches_(cheapest_batches(cloud, lattice).all), factors_(batches_.size()) {
  const Index unused = 3 - cloud.points.cols();
  for (Index k = unused; k < 3; ++k) size_[k] = lattice.axes[k - unused].size;
  parallel_for(static_cast<int>(batches_.size()), 4, [&](int b) {
    const Batch& batch = batches_[b];
    for (Index k = 0; k < 3; ++k) {
      Matrix& factor = factors_[b][k];
      // A band of the middle axis starts anywhere, and is read four places at a time.
      const Index width = k == 2 ? padded(batch.size[k], 8) : batch.size[k] + 3 * k;
      factor.setConstant(padded(batch.count, 4), width, log_zero);
      if (k < unused) factor.col(0).setZero();
      for (int i = 0; i < batch.count && k >= unused; ++i) {
        for (int j = 0; j < batch.size[k]; ++j) {
          const double apart = cloud.points(batch.first + i, k - unused) -
                               lattice.axes[k - unused].at(batch.start[k] + j);
          factor(i, j) = -apart * apart / (2 * lattice.variance);
        }
      }
      exponentiate(factor.data(), factor.size());
    }
  });
}

Field Footprints::spread(const Field& on_points) const {
  // Each batch has an offset, and each place takes the largest that reaches it. Offsets are coarse,
  // so that most are equal.
  constexpr double offset_step = 32;
  const double largest = on_points.maxCoeff();
  Field weights = on_points(cloud_.origin);
  Field offsets(batches_.size());
  parallel_for(static_cast<int>(batches_.size()), 64, [&](int b) {
    auto own = weights.segment(batches_[b].first, batches_[b].count);
    const double top = own.maxCoeff();
    offsets[b] = is_log_zero(top)
                     ? log_zero
                     : largest - offset_step * std::floor((largest - top) / offset_step);
    own -= offsets[b];
    exponentiate(own.data(), own.size());
  });

  // A task owns a band of rows and adds the batches in order, so the threads change no sum.
  const auto multiply = HWY_DYNAMIC_DISPATCH(multiply_add);
  const int height = size_[0] > 1 ? size_[1] : 16;
  const int bands = (size_[1] + height - 1) / height;
  Field out(Index{size_[0]} * size_[1] * size_[2]);
  parallel_for(size_[0] * bands, 1, [&](int task) {
    const int plane = task / bands;
    const int top = task % bands * height;
    const int rows = std::min(height, size_[1] - top);
    const auto for_batches = [&](const auto& body) {
      for (std::size_t b = 0; b < batches_.size(); ++b) {
        const auto& [first, count, start, size] = batches_[b];
        const int from = std::max(start[1], top);
        const int to = std::min(start[1] + size[1], top + rows);
        if (from >= to || plane < start[0] || plane >= start[0] + size[0]) continue;
        const auto block = [&](Matrix& band) {
          return band.block(from - top, batches_[b].start[2], to - from, batches_[b].size[2]);
        };
        if (!is_log_zero(offsets[b])) body(b, from - start[1], block);
      }
    };
    Matrix highest = Matrix::Constant(rows, size_[2], log_zero);
    for_batches([&](std::size_t b, int /*row*/, const auto& block) {
      block(highest) = block(highest).cwiseMax(offsets[b]);
    });
    Matrix sums = Matrix::Zero(rows, size_[2]);
    Matrix weighted;
    Matrix own;
    Matrix scales;
    for_batches([&](std::size_t b, int row, const auto& block) {
      const Batch& batch = batches_[b];
      const auto& [outer, middle, inner] = factors_[b];
      weighted = (weights.segment(batch.first, batch.count) *
                  outer.col(plane - batch.start[0]).head(batch.count).array())
                     .matrix()
                     .asDiagonal() *
                 inner.topRows(batch.count);
      own.setZero(padded(block(sums).rows(), 4), inner.cols());
      multiply(middle.data() + row, 1, middle.cols(), weighted.data(), own.data(), own.rows(),
               batch.count, own.cols());
      auto used = own.topLeftCorner(block(sums).rows(), batch.size[2]);
      if (block(highest).maxCoeff() > offsets[b]) {
        scales = offsets[b] - block(highest).array();
        exponentiate(scales.data(), scales.size());
        used.array() *= scales.array();
      }
      block(sums) += used;
    });
    take_logarithms(sums.data(), sums.size());
    Eigen::Map<Matrix>(&out[(Index{plane} * size_[1] + top) * size_[2]], rows, size_[2]) =
        (sums + highest).cwiseMax(log_zero);
  });
  return out;
}

Field Footprints::gather(const Field& on_places) const {
  const auto multiply = HWY_DYNAMIC_DISPATCH(multiply_add);
  const Eigen::Map<const Matrix> places(on_places.data(), Index{size_[0]} * size_[1], size_[2]);
  // Where the whole lattice is in range, its exponentials serve every batch.
  const double largest = on_places.maxCoeff();
  const Field shared = exp_of(on_places - largest);
  const Eigen::Map<const Matrix> raised(shared.data(), places.rows(), places.cols());
  Field out(cloud_.points.rows());
  parallel_for(static_cast<int>(batches_.size()), 1, [&](int b) {
    const Batch& batch = batches_[b];
    const auto& [outer, middle, inner] = factors_[b];
    const auto block = [&](const Eigen::Map<const Matrix>& all, Index plane) {
      return all.block((batch.start[0] + plane) * size_[1] + batch.start[1], batch.start[2],
                       batch.size[1], batch.size[2]);
    };
    Matrix values = Matrix::Zero(batch.size[1], inner.cols());
    Matrix rows(inner.rows(), inner.cols());
    const auto sum = [&](const auto& fill) {
      Matrix totals = Matrix::Zero(inner.rows(), inner.cols());
      for (int plane = 0; plane < batch.size[0]; ++plane) {
        fill(plane);
        rows.setZero();
        multiply(middle.data(), middle.cols(), 1, values.data(), rows.data(), rows.rows(),
                 batch.size[1], rows.cols());
        totals += outer.col(plane).asDiagonal() * rows;
      }
      return log_of(totals.cwiseProduct(inner).topRows(batch.count).rowwise().sum());
    };
    double offset = largest;
    Field logs = sum([&](int plane) { values.leftCols(batch.size[2]) = block(raised, plane); });
    if (logs.minCoeff() < -max_range) {
      offset = log_zero;
      for (int plane = 0; plane < batch.size[0]; ++plane)
        offset = std::max(offset, block(places, plane).maxCoeff());
      logs = sum([&](int plane) {
        values.leftCols(batch.size[2]) = block(places, plane).array() - offset;
        values.rightCols(values.cols() - batch.size[2]).setConstant(log_zero);
        exponentiate(values.data(), values.size());
      });
    }
    for (int i = 0; i < batch.count; ++i) out[cloud_.origin[batch.first + i]] = logs[i] + offset;
  });
  return out;
}

}  // namespace ot::entropic
#endif
