#include "program/command.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>

#include "ot/io/output.hpp"
#include "program/arguments.hpp"

namespace ot::program {
namespace {

/// One line that rewrites itself on a terminal, and a line every few seconds in a log.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (terminal_ && next_ > first) std::fputs("\r\033[K", stderr);
  }

  void show(double fraction, std::string_view step) {
    if (clock_.seconds() < next_) return;
    next_ = clock_.seconds() + (terminal_ ? 0.1 : 5);
    fmt::print(stderr, "{}{} {:.0f}%{}", terminal_ ? "\r\033[K" : "", step, 100 * fraction,
               terminal_ ? "" : "\n");
  }

 private:
  static constexpr double first = 1;
  Stopwatch clock_;
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  double next_ = first;
};

extern "C" void end_on_signal(int signal) {
  io::remove_pending_outputs();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

struct Command::ThreadLimit : tbb::global_control {
  explicit ThreadLimit(int threads) : global_control(max_allowed_parallelism, threads) {}
};

Command::Command(Usage description) : usage(std::move(description)) {
  general.section("General");
  general.file("-o,--output", output, usage.output_help);
  general.toggle("--json", "", json, "Print the results as one JSON object.");
  general.number("--threads", "", threads_, 0, 1024, "The most threads to use; 0 uses every core.");
  general.number("--seed", "", seed, 0, 4294967295, "The same seed gives the same result.");
  general.toggle("--quiet", "", quiet, "Print no progress.");
}

Command::~Command() = default;

bool Command::parse(std::span<const std::string> arguments) {
  if (!read_arguments(*this, arguments)) return false;
  if (threads_ > 0) thread_limit_ = std::make_unique<ThreadLimit>(threads_);
  return true;
}

Progress Command::progress() const {
  if (quiet) return {};
  return {{}, [line = std::make_shared<ProgressLine>()](double fraction, std::string_view step) {
            line->show(fraction, step);
          }};
}

int Command::finish(Status status, double seconds, const Json& fields, bool print_plain) const {
  Json report{{"status", to_string(status)}, {"seconds", seconds}};
  if (fields.is_object()) report.update(fields);
  const auto dump = [](const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  if (json) {
    fmt::print("{}\n", dump(report));
  } else if (print_plain) {
    for (const auto& [name, value] : report.items()) {
      fmt::print("{}: {}\n", name, value.is_string() ? value.get<std::string>() : dump(value));
    }
  }
  if (std::fflush(stdout) != 0) throw InputError("cannot write to standard output");
  if (status == Status::converged) return 0;
  fmt::print(stderr, "{}: {}\n", usage.name,
             status == Status::infeasible
                 ? "infeasible: the allowed pairs cannot carry all the mass"
                 : "stopped before it converged");
  return 3;
}

int guarded_main(std::string_view name, int argc, char** argv,
                 const std::function<int(std::span<const std::string>)>& body) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // A signal that the caller ignores, as nohup does, stays ignored.
    if (std::signal(signal, end_on_signal) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  const auto fail = [&](std::string_view message, int code) {
    fmt::print(stderr, "{}: {}\n", name, message);
    return code;
  };
  try {
    return body(std::vector<std::string>(argv + 1, argv + argc));
  } catch (const InputError& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}

void check_distinct(const std::filesystem::path& first, const std::filesystem::path& second) {
  namespace fs = std::filesystem;
  if (first.empty() || second.empty()) return;
  if (fs::weakly_canonical(fs::absolute(first)) != fs::weakly_canonical(fs::absolute(second)))
    return;
  throw InputError(first.string() + ": two outputs would be written to this file");
}

std::string with_time_left(std::string_view step, double fraction, double seconds) {
  if (seconds < 1 || fraction <= 0) return std::string(step);
  const auto left = std::llround(seconds * (1 - fraction) / fraction);
  return fmt::format("{}:{:02} left · {}", left / 60, left % 60, step);
}

double memory_limit() {
  double limit =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (double container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> container)
    limit = std::min(limit, container);
  if (rlimit own{}; getrlimit(RLIMIT_AS, &own) == 0)
    limit = std::min(limit, static_cast<double>(own.rlim_cur));
  return limit;
}

std::string_view version() {
  return OT_VERSION;
}

}  // namespace ot::program
