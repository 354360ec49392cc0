#pragma once

// What every program shares: its command line, exit codes, progress and JSON report.

#include <chrono>
#include <memory>
#include <nlohmann/json_fwd.hpp>

#include "ot/core/error.hpp"
#include "ot/core/progress.hpp"
#include "ot/core/status.hpp"
#include "program/parameters.hpp"

namespace ot::program {

using Json = nlohmann::ordered_json;
using Paths = std::vector<std::filesystem::path>;

struct Usage {
  std::string name;  ///< As typed: "ot exact", "ot-stipple".
  std::string summary;
  std::string inputs;  ///< As "A B".
  std::string inputs_help;
  std::string output_help;
  std::string example;
};

class Command {
 public:
  explicit Command(Usage description);
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  ~Command();

  /// Reads the arguments after the program's name into `parameters` and the fields below, and
  /// applies --threads. False if it printed the help or the version. Throws InputError.
  bool parse(std::span<const std::string> arguments);

  /// Prints to standard error, unless --quiet is set or the work ends within a second.
  [[nodiscard]] Progress progress() const;

  /// Prints the report, as JSON with --json and otherwise as "name: value" lines if `print_plain`.
  /// Returns the exit code.
  [[nodiscard]] int finish(Status status, double seconds, const Json& fields,
                           bool print_plain) const;

  Usage usage;
  Parameters parameters;  ///< What the result depends on.
  Parameters general;     ///< How the program runs: at first, the flags of the fields below.
  Paths inputs;
  std::filesystem::path output;
  std::uint32_t seed = 0;
  bool json = false;
  bool quiet = false;

 private:
  struct ThreadLimit;
  int threads_ = 0;
  std::unique_ptr<ThreadLimit> thread_limit_;
};

/// A solver's options, set to print the command's progress for as long as they live.
template <class Options>
Options with_progress(Options options, const Command& command) {
  options.progress = command.progress();
  return options;
}

/// The whole of a `main`. An exception becomes one line on standard error and an exit code, and an
/// interrupt leaves no partial output.
int guarded_main(std::string_view name, int argc, char** argv,
                 const std::function<int(std::span<const std::string>)>& body);

/// `step`, and once a steady task has run long enough to tell, the time that it has left.
std::string with_time_left(std::string_view step, double fraction, double seconds);

std::string_view version();

/// The bytes that this process may use: the machine's memory, or a lower limit that is set for it.
double memory_limit();

/// Throws InputError if two outputs are one file. An empty name asks for none.
void check_distinct(const std::filesystem::path& first, const std::filesystem::path& second);

/// Calls `body`, and starts the message of an InputError that it throws with the file's name.
template <class Body>
auto about_file(const std::filesystem::path& file, const Body& body) {
  try {
    return body();
  } catch (const InputError& error) {
    throw InputError(file.string() + ": " + error.what());
  }
}

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace ot::program
