#pragma once

// Files of measured materials. Readers throw InputError, naming the file, if it is damaged.

#include <filesystem>
#include <map>
#include <string>

#include "ot/core/array.hpp"

namespace ot::io {

/// The fields of 32-bit floats in an RGL .bsdf file, by name.
std::map<std::string, Array> read_rgl(const std::filesystem::path& path);

/// MERL .binary: reflectances in 1/sr as {3, 90, 90, 180}, negative where there is none.
Array read_merl(const std::filesystem::path& path);
void write_merl(const std::filesystem::path& path, const Array& table);

/// UTIA .bin: {3, 6, 48, 6, 48}, gamma-encoded as in the file.
Array read_utia(const std::filesystem::path& path);
void write_utia(const std::filesystem::path& path, const Array& table);

}  // namespace ot::io
