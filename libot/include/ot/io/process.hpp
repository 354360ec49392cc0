#pragma once

#include <csignal>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace ot::io {

struct ProcessOptions {
  /// "NAME=value" adds to or overrides this program's environment; a bare "NAME" removes from it.
  std::vector<std::string> environment;
  /// If not negative, an open file that the program inherits as /dev/fd/3.
  int descriptor = -1;
};

struct ProcessResult {
  int status = 0;  ///< The exit code, or 128 plus the number of the signal that ended it.
  std::string out;
  std::string err;
};

/// Another program, started without a shell. Its output is collected during every call below, so
/// neither side waits for the other forever. Not for use from two threads at once.
class Process {
 public:
  /// `arguments[0]` is looked up in PATH. Throws InputError if it cannot be started.
  explicit Process(const std::vector<std::string>& arguments, const ProcessOptions& options = {});
  Process(Process&&) noexcept;
  Process& operator=(Process&&) noexcept;
  /// Kills the program if it is still running.
  ~Process();

  /// Sends to its standard input. False if it has stopped reading.
  bool write(std::string_view bytes);
  void close_input();
  /// Whether it has ended. Never blocks.
  bool finished();
  /// Sends it a signal, unless it has ended.
  void kill(int signal = SIGKILL);
  /// Closes its standard input and waits for its end.
  ProcessResult wait();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Runs a program, with empty input, to its end.
ProcessResult run(const std::vector<std::string>& arguments, const ProcessOptions& options = {});

}  // namespace ot::io
