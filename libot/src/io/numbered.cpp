#include "ot/io/numbered.hpp"

#include <sys/stat.h>

#include "io/input.hpp"

namespace ot::io {

namespace fs = std::filesystem;

namespace {

std::optional<std::uintmax_t> inode_of(const fs::path& path) {
  struct stat status {};
  return ::stat(path.c_str(), &status) == 0 ? std::optional(status.st_ino) : std::nullopt;
}

}  // namespace

std::optional<fs::path> frame_path(const fs::path& pattern, std::size_t number) {
  std::string name = pattern.filename();
  for (std::size_t at = name.find('%'); at != name.npos; at = name.find('%', at + 1)) {
    const std::size_t end = name.find_first_not_of("0123456789", at + 1);
    if (end == name.npos || name[end] != 'd' || end - at > 3) continue;
    const int digits = std::stoi('0' + name.substr(at + 1, end - at - 1));
    return pattern.parent_path() /
           name.replace(at, end + 1 - at, fmt::format("{:0{}}", number, digits));
  }
  return {};
}

NumberedFiles::NumberedFiles(fs::path pattern, std::span<const fs::path> inputs)
    : pattern_(std::move(pattern)) {
  for (const fs::path& input : inputs) inputs_[inode_of(input)].push_back(input);
  naming(pattern_, [&] {
    if (!frame_path(pattern_, 1)) fail("its name has no place for a number, such as %04d");
    folders_.create(pattern_.parent_path());
  });
  static_cast<void>(next());
}

fs::path NumberedFiles::next() const {
  fs::path file = *frame_path(pattern_, files_.size() + 1);
  const auto alike = inputs_.find(inode_of(file));
  check_output(file, alike == inputs_.end() ? std::span<const fs::path>() : alike->second);
  return file;
}

void NumberedFiles::add(std::string_view bytes) {
  OutputFile& file = files_.emplace_back(next());
  file.write(bytes);
  file.close();
}

void NumberedFiles::commit() {
  for (OutputFile& file : files_) file.commit();
}

}  // namespace ot::io
