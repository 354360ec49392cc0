#pragma once

#include <memory>

#include "entropic/buffer.hpp"

namespace ot::entropic {

/// All that the iterations know of the costs: products with K = exp(−C / ε), in the log domain.
/// Several threads may use one kernel at once.
class Kernel {
 public:
  virtual ~Kernel() = default;

  /// log(K exp(on_targets)), by source.
  virtual void to_sources(const Buffer& on_targets, Buffer& out) const = 0;
  /// log(Kᵀ exp(on_sources)), by target.
  virtual void to_targets(const Buffer& on_sources, Buffer& out) const = 0;

  using Product = decltype(&Kernel::to_sources);
};

/// A kernel that works in main memory.
class HostKernel : public Kernel {
 public:
  void to_sources(const Buffer& on_targets, Buffer& out) const final {
    sum_rows(on_targets.field(), out.field());
  }
  void to_targets(const Buffer& on_sources, Buffer& out) const final {
    sum_columns(on_sources.field(), out.field());
  }

 protected:
  virtual void sum_rows(const Field& on_targets, Field& out) const = 0;
  virtual void sum_columns(const Field& on_sources, Field& out) const = 0;
};

/// A problem at level 0, and ever easier ones above it: with a larger ε, or on a coarser grid.
class Ladder {
 public:
  virtual ~Ladder() = default;

  [[nodiscard]] virtual int levels() const = 0;
  [[nodiscard]] virtual double epsilon(int level) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Kernel> kernel(int level, Precision precision) const = 0;

  /// Where a level's kernel takes and leaves its buffers. A bridge takes them from anywhere.
  [[nodiscard]] virtual Card* card(int /*level*/) const { return nullptr; }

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

  /// Values on the targets of the level below, from those at `level`: the transpose of coarsening.
  [[nodiscard]] virtual Field refine_targets(int /*level*/, const Field& values) const {
    return values;
  }

  /// A kernel with the ε and the sources of `level`, and the targets of the level below.
  [[nodiscard]] virtual std::unique_ptr<Kernel> bridge(int level) const {
    return kernel(level, Precision::single);
  }
};

/// For each output of a product with a kernel, the mean of `values` under the terms of its sum.
/// `sums` is that product's result for `logs`. The values may have any sign.
void average(const Kernel& kernel, Kernel::Product product, const Buffer& logs, const Buffer& sums,
             const Buffer& values, Buffer& scratch, Buffer& out);

}  // namespace ot::entropic
