#pragma once

// Strokes as JSON. docs/intrinsic.md describes the format.

#include <filesystem>
#include <span>
#include <string>

#include "ot/video/strokes.hpp"

namespace ot::demo {

/// Throws InputError, with the file's name and the stroke's number.
std::vector<Stroke> read_strokes(const std::filesystem::path& file);
std::string encode_strokes(std::span<const Stroke> strokes);

}  // namespace ot::demo
