#pragma once

#include <filesystem>

#include "ot/core/array.hpp"

namespace ot::io {

/// Reads masses on a grid, without scaling them or checking their signs.
/// A picture gives {height, width} values of luma × alpha, or (1 − luma) × alpha with `invert`.
/// An array has 1 to 3 dimensions, a single row or column of text being 1-D, and `invert` gives
/// max − value. Throws InputError as `read_image` and `read_array` do.
Array read_grid(const std::filesystem::path& path, bool invert = false);

}  // namespace ot::io
