#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "ot/io/process.hpp"
#include "support/files.hpp"

namespace ot::test {

using Arguments = std::vector<std::string>;

inline Arguments built(Arguments arguments) {
  arguments[0] = std::filesystem::path(OT_PROGRAMS) / arguments[0];
  return arguments;
}

/// Runs one of the project's programs with no display.
inline io::ProcessResult run(const Arguments& arguments) {
  return io::run(built(arguments), {.environment = {"DISPLAY", "WAYLAND_DISPLAY"}});
}

/// Runs it with --json, and requires the exit code.
inline nlohmann::json report(Arguments arguments, int status = 0) {
  arguments.emplace_back("--json");
  const io::ProcessResult result = run(arguments);
  INFO(result.err);
  REQUIRE(result.status == status);
  return nlohmann::json::parse(result.out);
}

/// Checks for exit code 2 and one line of error that holds every one of `words`.
inline void check_refused(const Arguments& arguments, const Arguments& words) {
  const io::ProcessResult result = run(arguments);
  INFO(result.err);
  CHECK(result.status == 2);
  CHECK(result.out.empty());
  CHECK(std::ranges::count(result.err, '\n') == 1);
  for (const std::string& word : words)
    CHECK_MESSAGE(result.err.find(word) != std::string::npos, word);
}

}  // namespace ot::test
