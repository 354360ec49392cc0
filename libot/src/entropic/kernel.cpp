#include "entropic/kernel.hpp"

#include "entropic/pointwise.hpp"

namespace ot::entropic {

void average(const Kernel& kernel, Kernel::Product product, const Buffer& logs, const Buffer& sums,
             const Buffer& values, Buffer& scratch, Buffer& out) {
  const Totals extent = for_cells(values, [&](auto& cells) { cells.bound(cells(values)); });
  const double low = extent.low;
  const double range = extent.high - low;
  if (!(range > 0)) return assign(out, sums, [&](auto& cells) { return cells.constant(low); });
  // Values in [1, 3] change the logarithms too little to cost the kernel any time.
  scratch.resize_like(logs);
  for_cells(logs, [&](auto& cells) {
    cells(scratch) = cells.log((cells(values) - low) * (2 / range) + 1) + cells(logs);
  });
  (kernel.*product)(scratch, out);
  for_cells(out, [&](auto& cells) {
    cells(out) = (cells.exp((cells(out) - cells(sums)).max(0).min(2)) - 1) * (range / 2) + low;
  });
}

}  // namespace ot::entropic
