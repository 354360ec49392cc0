#include "support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace ot::test {

bool no_data() {
  return data("").empty();
}

std::filesystem::path data(std::string_view relative) {
  const char* folder = std::getenv("OT_TEST_DATA");
  return std::filesystem::path(folder != nullptr ? folder : "") / relative;
}

std::string read_bytes(const std::filesystem::path& file) {
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) throw std::runtime_error("cannot open " + file.string());
  std::ostringstream bytes;
  bytes << stream.rdbuf();
  return bytes.str();
}

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "ot-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
  path_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Scratch::write(std::string_view name, std::string_view bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

}  // namespace ot::test
