#pragma once

// What the network's two forms share: training/network.cpp defines it, and fused.cpp runs it fast.

#include "ot/learned/model.hpp"

namespace ot::learned {

/// Frames are padded to a multiple of this, and it is the side of a cell of the wide means.
inline constexpr int cell = 8;
inline constexpr int wide_cells = 9;            ///< A side of the box that those means are over.
inline constexpr float least_likeness = 0.02F;  ///< Added to their divisor.
inline constexpr float alpha = 50;              ///< As in the paper's visibility mask.
inline constexpr float difference_gain = 6;     ///< Brings differences to the scale of colours.
inline constexpr float leak = 0.1F;             ///< The slope below 0.
inline constexpr float most_memory = 0.92F;     ///< Of the last frame's correction.

inline constexpr int processed_inputs = 9;
inline constexpr int original_inputs = 7;
/// Three of colour, then the gates of the pixel's own difference and of the wide mean.
inline constexpr int outputs = 5;

/// A convolution, with the tensors NAME.weight and NAME.bias.
struct Layer {
  std::string name;
  int in;
  int out;
  int side = 3;
};

/// A transposed convolution of side 4 and stride 2 is held as one of side 2 that gives four pixels
/// at once, in the order of PyTorch's pixel shuffle.
std::vector<Layer> layers_of(ModelSize size);

inline std::string block_name(int block, int part) {
  return std::string("block") + std::to_string(block) + (part == 0 ? ".first" : ".second");
}

}  // namespace ot::learned
