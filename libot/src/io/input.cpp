#include "io/input.hpp"

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace ot::io {

std::string describe(int error) {
  return std::generic_category().message(error);
}

std::string read_file(const std::filesystem::path& path) {
  std::error_code unknown;
  if (std::filesystem::is_directory(path, unknown)) fail("is a folder, not a file");
  std::ifstream stream(path, std::ios::binary);
  if (!stream) fail("cannot open: {}", describe(errno));
  std::string bytes;
  if (const auto size = std::filesystem::file_size(path, unknown); !unknown) bytes.reserve(size);
  std::array<char, 1 << 16> piece;
  do {
    stream.read(piece.data(), piece.size());
    bytes.append(piece.data(), stream.gcount());
  } while (stream);
  if (stream.bad()) fail("cannot read: {}", describe(errno));
  if (bytes.empty()) fail("the file is empty");
  return bytes;
}

}  // namespace ot::io
