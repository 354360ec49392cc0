#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace ot {

struct Tensor {
  std::vector<std::int64_t> shape;
  std::vector<float> values;  ///< The last axis varies fastest.

  bool operator==(const Tensor&) const = default;
};

/// A network's weights by name.
struct Tensors {
  std::map<std::string, Tensor> named;
  std::map<std::string, std::string> notes;

  bool operator==(const Tensors&) const = default;
};

}  // namespace ot
