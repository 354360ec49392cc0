#pragma once

// The distributions that users pick, drop and draw. All lie on the unit square or the unit
// interval.

#include <filesystem>
#include <span>

#include "ot/core/image.hpp"
#include "ot/core/measure.hpp"

namespace ot::demo {

enum class Preset { none, bump, wide, slant, twins, disc, ring, cross, star, blank };

/// With a `shape` of one side it is on a line. Each of the four `slot`s has a place of its own.
Grid preset_grid(Preset preset, int slot, const std::vector<std::size_t>& shape);

/// Masses from a file, with a greatest value of 1. A drawing on white has its mass in the ink.
Grid read_distribution(const std::filesystem::path& file);

/// Averaged or interpolated to fill a line, or to fit in the middle of a square.
Grid fitted(const Grid& grid, const std::vector<std::size_t>& shape);

/// Empty for a distribution on a line.
Image thumbnail_of(const Grid& grid);

/// The numbers of a stroke: its slot, the x and y of both its ends from 0 to 1 with y down, its
/// radius, and 1 to add mass or 0 to take it away. On a line a stroke sets the heights under it.
inline constexpr std::size_t stroke_size = 7;

/// Applies the strokes that are for this slot.
void draw_strokes(Grid& grid, int slot, std::span<const double> strokes);

}  // namespace ot::demo
