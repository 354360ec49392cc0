#pragma once

// Files that are numbered as in FFmpeg: frames/%04d.png.

#include <map>
#include <optional>
#include <vector>

#include "ot/io/output.hpp"

namespace ot::io {

/// The path with `number` in place of the first %d or %04d in its file name, if it has one.
std::optional<std::filesystem::path> frame_path(const std::filesystem::path& pattern,
                                                std::size_t number);

/// Files that count from 1, in a folder that is created. Nothing is left unless `commit` is called.
/// Throws InputError as `OutputFile` does, and if a file would replace one of `inputs`.
class NumberedFiles {
 public:
  NumberedFiles(std::filesystem::path pattern, std::span<const std::filesystem::path> inputs);

  void add(std::string_view bytes);
  void commit();

 private:
  /// Checked.
  [[nodiscard]] std::filesystem::path next() const;

  std::filesystem::path pattern_;
  /// By inode, since thousands of outputs are checked against thousands of them.
  std::map<std::optional<std::uintmax_t>, std::vector<std::filesystem::path>> inputs_;
  NewFolders folders_;
  std::deque<OutputFile> files_;
};

}  // namespace ot::io
