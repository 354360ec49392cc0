#pragma once

// The formats of arrays. These functions throw InputError without the file's name.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "ot/core/array.hpp"
#include "ot/io/output.hpp"

namespace ot::io {

inline constexpr std::string_view npy_signature = "\x93NUMPY";

Array decode_npy(std::string_view bytes);
Array decode_text(std::string text);

/// What precedes the values, as native float64, in a .npy file.
std::string npy_header(std::span<const std::size_t> shape);

/// Writes an array of 1 or 2 dimensions. `names` is empty, or has a word for each column.
void write_text(OutputFile& file, const Array& array, char separator,
                std::span<const std::string> names);

/// Whether a table starts with 0, 1, 2…, as it does when pandas numbers the columns, and is long
/// enough for that to stand out among fractions.
bool starts_with_column_numbers(const Array& table);

/// Whether a table is what splitting "0,25", "0,5" and so on at their commas would give.
bool is_pairs_after_zero(const Array& table);

}  // namespace ot::io
