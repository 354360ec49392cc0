#pragma once

#include <filesystem>

namespace ot::test {

/// Reads a file with the reader that its extension stands for. False if that refused it with an
/// InputError. Any other exception is a fault, and is passed on.
bool is_read(const std::filesystem::path& file);

}  // namespace ot::test
