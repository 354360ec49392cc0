#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "ot/core/array.hpp"

namespace ot::io {

/// Reads a .npy file of real numbers or a table of delimited text, told apart by content. Text
/// gives the shape {rows, columns}, without its titles, header and comments. Infinities and NaN are
/// passed on. Throws InputError, naming the line and value in text, on anything that is damaged or
/// could be read in two ways.
Array read_array(const std::filesystem::path& path);

/// Writes .npy (float64, any rank) or .csv, .tsv or .txt (up to 2 dimensions; a vector is a
/// column), whole or not at all, with numbers that read back exactly. `columns`, if any, are the
/// names in the text's header row. Throws InputError on another extension or a failure to write.
void write_array(const std::filesystem::path& path, const Array& array,
                 std::span<const std::string> columns = {});

class OutputFile;

/// The same into a file that the caller commits, in the format of a lower-case extension.
void write_array(OutputFile& file, const std::string& type, const Array& array,
                 std::span<const std::string> columns = {});

}  // namespace ot::io
