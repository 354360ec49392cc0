#pragma once

// Feature maps, and the model's layers as kernels on them.

#include "learned/kernel.hpp"
#include "learned/layout.hpp"

namespace ot::learned {

/// Each pixel's channels lie side by side. Around them is a border of zeros, one pixel wide.
struct Maps {
  Maps() = default;
  Maps(int row_count, int column_count, int channel_count)
      : rows(row_count),
        columns(column_count),
        channels(channel_count),
        values(static_cast<std::size_t>(rows + 2) * (columns + 2) * channels) {}

  float* at(std::ptrdiff_t y, int x = 0) {
    return values.data() + ((y + 1) * (columns + 2) + x + 1) * channels;
  }

  int rows = 0;
  int columns = 0;
  int channels = 0;
  std::vector<float> values;
};

/// What a convolution reads for row `y` of its output.
std::vector<Run> runs_of(std::initializer_list<Maps*> inputs, int y, int side = 3, int stride = 1);

struct Kernels {
  explicit Kernels(const ConsistencyModel& model);

  int width;
  /// These two read planes, with a run of three pixels for each channel and row.
  Kernel processed;
  Kernel original;
  Kernel merge;
  std::vector<Kernel> blocks;  ///< Two for each.
  Kernel memory;
  std::array<Kernel, 2> enlarge;  ///< For the upper and the lower row, two pixels at a time.
  Kernel output;                  ///< In the model's own order.
};

}  // namespace ot::learned
