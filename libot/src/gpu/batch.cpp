#include "gpu/batch.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ot::gpu {
namespace {

/// False if the batch is then too large.
bool append(Batch& batch, const entropic::Formula& statement) {
  auto array = statement.arrays.begin();
  auto constant = statement.constants.begin();
  for (const char letter : statement.text) {
    if (letter == '$') {
      const auto binding = std::ranges::find(batch.arrays, *array) - batch.arrays.begin();
      if (binding == std::ssize(batch.arrays)) batch.arrays.push_back(*array);
      batch.code += fmt::format("array{}[i]", binding);
      ++array;
    } else if (letter == '#') {
      batch.code += fmt::format("constants[{}]", batch.constants.size());
      batch.constants.push_back(*constant++);
    } else {
      batch.code += letter;
    }
  }
  batch.code += "; ";
  batch.gathers |= !statement.text.starts_with('$');
  return batch.arrays.size() <= Batch::max_arrays && batch.constants.size() <= Batch::max_constants;
}

}  // namespace

std::vector<Batch> make_batches(std::span<const entropic::Formula> statements) {
  std::vector<Batch> batches;
  for (const entropic::Formula& statement : statements) {
    if (!batches.empty()) {
      if (Batch longer = batches.back(); append(longer, statement)) {
        batches.back() = std::move(longer);
        continue;
      }
    }
    if (!append(batches.emplace_back(), statement))
      throw std::logic_error("too many arrays or constants in " + statement.text);
  }
  return batches;
}

}  // namespace ot::gpu
