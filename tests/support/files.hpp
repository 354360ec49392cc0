#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ot::test {

/// True unless OT_TEST_DATA names the folder of real data. Mark tests that need that folder with
/// `* doctest::skip(no_data())`.
bool no_data();

/// A path inside OT_TEST_DATA.
std::filesystem::path data(std::string_view relative);

std::string read_bytes(const std::filesystem::path& file);

/// An empty folder that is removed, with its contents, on destruction.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

  /// Creates a file in the folder and returns its path.
  std::filesystem::path write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace ot::test
