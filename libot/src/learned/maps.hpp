#pragma once

// Feature maps, and the model's layers as kernels on them.

#include "learned/kernel.hpp"
#include "learned/layout.hpp"

namespace ot::learned {

/// Each pixel's channels lie side by side. Around them is a border of zeros, one pixel wide, and
/// after that is room for the last tile to reach into.
struct Maps {
  Maps() = default;
  Maps(int row_count, int column_count, int channel_count)
      : rows(row_count),
        columns(column_count),
        channels(channel_count),
        values((static_cast<std::size_t>(rows + 2) * (columns + 2) + tile_pixels) * channels) {}

  float* at(std::ptrdiff_t y, int x = 0) {
    return values.data() + ((y + 1) * (columns + 2) + x + 1) * channels;
  }

  int rows = 0;
  int columns = 0;
  int channels = 0;
  std::vector<float> values;
};

/// What a convolution reads for row `y` of its output.
std::vector<Run> runs_of(std::initializer_list<Maps*> inputs, int y, int side, int stride = 1);

/// A convolution of side 3 and stride 1: a kernel for each part of a tile.
using Tiled = std::vector<Kernel>;

/// Applies one to rows that follow each other, from `first` on.
class TiledRows {
 public:
  TiledRows(const Tiled& layer, std::vector<Maps*> inputs, int first);

  void next(Finish finish, float* out);

 private:
  void split(int y);

  const Tiled& layer_;
  std::vector<Maps*> inputs_;
  int y_;
  int tiles_;
  int channels_;
  Plane parts_;  ///< Of the last three rows.
  Plane products_;
};

struct Kernels {
  explicit Kernels(const ConsistencyModel& model);

  int width;
  /// These two read planes, with a run of three pixels for each channel and row.
  Kernel processed;
  Kernel original;
  Kernel merge;
  std::vector<Tiled> blocks;  ///< Two for each.
  Tiled memory;
  std::array<Kernel, 2> enlarge;  ///< For the upper and the lower row, two pixels at a time.
  Kernel output;                  ///< In the model's own order.
};

}  // namespace ot::learned
