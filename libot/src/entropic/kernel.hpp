#pragma once

#include <memory>

#include "entropic/field.hpp"

namespace ot::entropic {

/// All that the iterations know of the costs: products with K = exp(−C / ε), in the log domain.
/// Several threads may use one kernel at once.
class Kernel {
 public:
  virtual ~Kernel() = default;

  /// log(K exp(on_targets)), by source.
  virtual void to_sources(const Field& on_targets, Field& out) const = 0;
  /// log(Kᵀ exp(on_sources)), by target.
  virtual void to_targets(const Field& on_sources, Field& out) const = 0;
};

/// A problem at level 0, and ever easier ones above it: with a larger ε, or on a coarser grid.
class Ladder {
 public:
  virtual ~Ladder() = default;

  [[nodiscard]] virtual int levels() const = 0;
  [[nodiscard]] virtual double epsilon(int level) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Kernel> kernel(int level, Precision precision) const = 0;

  /// A kernel for one thread and one plan, which may tune itself to that plan's scalings.
  [[nodiscard]] virtual std::unique_ptr<Kernel> private_kernel(int level,
                                                               Precision precision) const {
    return kernel(level, precision);
  }

  /// Masses at `level`, from those at the level below.
  [[nodiscard]] virtual Field coarsen_sources(int /*level*/, const Field& masses) const {
    return masses;
  }
  [[nodiscard]] virtual Field coarsen_targets(int /*level*/, const Field& masses) const {
    return masses;
  }

  /// A kernel with the ε and the sources of `level`, and the targets of the level below.
  [[nodiscard]] virtual std::unique_ptr<Kernel> bridge(int level) const {
    return kernel(level, Precision::single);
  }
};

/// For each output of a product with a kernel, the mean of `values` under the terms of its sum.
/// `apply(in, out)` is that product, and `sums` its result for `logs`. The values may have any
/// sign.
template <class Apply>
void average(const Apply& apply, const Field& logs, const Field& sums, const Field& values,
             Field& scratch, Field& out) {
  const double low = values.minCoeff();
  const double range = values.maxCoeff() - low;
  if (!(range > 0)) {
    out.setConstant(sums.size(), low);
    return;
  }
  // Values in [1, 3] change the logarithms too little to cost the kernel any time.
  scratch.resize(logs.size());
  for_chunks(logs.size(), [&](Index start, Index count) {
    scratch.segment(start, count) = (values.segment(start, count) - low) * (2 / range) + 1;
    take_logarithms(&scratch[start], count);
    scratch.segment(start, count) += logs.segment(start, count);
  });
  apply(scratch, out);
  for_chunks(out.size(), [&](Index start, Index count) {
    auto part = out.segment(start, count);
    part = (part - sums.segment(start, count)).max(0).min(2);
    exponentiate(&out[start], count);
    part = (part - 1) * (range / 2) + low;
  });
}

}  // namespace ot::entropic
