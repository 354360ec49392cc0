#pragma once

// Weights in the safetensors format, which model hubs use. Link ot::tensor_io.

#include <filesystem>
#include <string_view>

#include "ot/core/tensors.hpp"

namespace ot::io {

/// Tensors that are not 32-bit floats are passed over. Throws InputError.
Tensors decode_tensors(std::string_view bytes);
Tensors read_tensors(const std::filesystem::path& path);

std::string encode_tensors(const Tensors& tensors);

}  // namespace ot::io
