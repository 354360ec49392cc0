#pragma once

#include <cstddef>
#include <vector>

namespace ot {

/// A dense array of any rank in row-major order: the last index varies fastest.
struct Array {
  std::vector<std::size_t> shape;
  std::vector<double> values;  ///< As many as the product of `shape`.
};

}  // namespace ot
