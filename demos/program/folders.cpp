#include "program/folders.hpp"

#include <algorithm>

#include "ot/io/output.hpp"

namespace ot::program {

namespace fs = std::filesystem;

Paths files_in(const fs::path& folder, std::span<const std::string> extensions) {
  Paths files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (entry.is_regular_file(error) && !entry.path().filename().string().starts_with('.') &&
        std::ranges::count(extensions, io::extension(entry.path())) > 0) {
      files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace ot::program
