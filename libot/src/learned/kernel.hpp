#pragma once

// The arithmetic of the fused network, for each SIMD target.

#include <span>
#include <vector>

namespace ot::learned {

/// Inputs that lie side by side in memory. Those of the next pixel are `step` further on.
struct Run {
  const float* first;
  int length;
  int step;
};

/// `gate` is ½ + ½ x / (1 + |x|), and `add` adds to what is there.
enum class Finish { plain, leaky, gate, add };

/// A matrix and a bias, for a row of pixels whose channels lie side by side.
struct Kernel {
  static constexpr int group = 16;

  /// weight(output, term) counts terms along the runs that it will be given.
  template <class Weight, class Bias>
  Kernel(int wanted, int term_count, const Weight& weight, const Bias& bias)
      : outputs((wanted + group - 1) / group * group),
        terms(term_count),
        numbers(static_cast<std::size_t>(outputs) * (terms + 1)) {
    for (int o = 0; o < wanted; ++o) {
      float* column = &numbers[o / group * group * (terms + 1) + o % group];
      column[0] = bias(o);
      for (int k = 0; k < terms; ++k) column[(k + 1) * group] = weight(o, k);
    }
  }

  /// Writes `outputs` channels for each pixel.
  void apply(std::span<const Run> runs, int pixels, Finish finish, float* out) const;

  int outputs;
  int terms;
  std::vector<float> numbers;  ///< For each group of outputs: the biases, then each term's weights.
};

// Winograd's F(4, 3) along a row: four pixels of a three-tap convolution from six products. A
// tile's six parts are `part_step` apart.

inline constexpr int tile_pixels = 4;
inline constexpr int tile_parts = 6;

/// Reads six pixels for each tile, from one before its own.
void split_tiles(const float* pixels, int tiles, int channels, float* parts, int tile_step,
                 int part_step);
void join_tiles(const float* parts, int pixels, int channels, int part_step, Finish finish,
                float* out);

/// One step of an LSTM. Each pixel has the gates forget, input, candidate and output, of `width`.
void update_memory(const float* gates, int pixels, int width, float* cells, float* hidden);

}  // namespace ot::learned
