#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <string>
#include <utility>

#include "ot/core/error.hpp"

namespace ot::io {

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw InputError(fmt::format(format, std::forward<Args>(args)...));
}

/// Calls `job`, and puts the file's name in front of any InputError that it throws.
template <typename Job>
auto naming(const std::filesystem::path& path, const Job& job) {
  try {
    return job();
  } catch (const InputError& error) {
    fail("{}: {}", path.string(), error.what());
  }
}

/// The system's words for an errno value.
std::string describe(int error);

/// All of a file or pipe. Throws InputError, without the name, if it is unreadable or empty.
std::string read_file(const std::filesystem::path& path);

}  // namespace ot::io
