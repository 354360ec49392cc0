#include "ot/io/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "io/input.hpp"

namespace ot::io {
namespace {

struct Descriptor {
  int number = -1;

  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  [[nodiscard]] bool is_open() const { return number >= 0; }
  void close() {
    if (is_open()) ::close(std::exchange(number, -1));
  }
};

void open_pipe(Descriptor& reader, Descriptor& writer) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
  reader.number = ends[0];
  writer.number = ends[1];
}

// Appends what is there now: at most one full pipe, so that an endless writer cannot hold us.
void collect(Descriptor& pipe, std::string& text) {
  std::array<char, 1 << 16> piece;
  for (int round = 0; round < 16 && pipe.is_open(); ++round) {
    const ssize_t count = ::read(pipe.number, piece.data(), piece.size());
    if (count < 0 && errno == EAGAIN) return;
    if (count > 0) {
      text.append(piece.data(), count);
    } else if (count == 0 || errno != EINTR) {
      pipe.close();
    }
  }
}

// Holds SIGPIPE back on this thread and swallows it, which leaves the program's handlers alone.
ssize_t write_without_signal(int descriptor, std::string_view bytes) {
  sigset_t signals;
  sigset_t before;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, &before);
  const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
  const int error = errno;
  const timespec now{};
  sigtimedwait(&signals, nullptr, &now);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  errno = error;
  return count;
}

std::vector<std::string> environment_with(const std::vector<std::string>& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  for (const std::string& change : changes) {
    const std::string prefix = change.substr(0, change.find('=')) + '=';
    std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(prefix); });
    if (change.starts_with(prefix)) entries.push_back(change);
  }
  return entries;
}

std::vector<char*> pointers(const std::vector<std::string>& strings) {
  std::vector<char*> list(strings.size() + 1);
  std::ranges::transform(strings, list.begin(),
                         [](const std::string& text) { return const_cast<char*>(text.c_str()); });
  return list;
}

}  // namespace

struct Process::State {
  pid_t child = 0;  // 0 once it has ended.
  Descriptor in, out, err;
  ProcessResult result;

  ~State() {
    if (child != 0) ::kill(child, SIGKILL);
    reap(0);
  }

  void reap(int flags) {
    while (child != 0) {
      int status = 0;
      const pid_t ended = ::waitpid(child, &status, flags);
      if (ended == 0) return;
      if (ended < 0 && errno == EINTR) continue;
      child = 0;
      result.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    }
  }

  // Waits until a pipe is ready, then collects output.
  void pump(int milliseconds) {
    std::array<pollfd, 3> pipes{
        {{in.number, POLLOUT, 0}, {out.number, POLLIN, 0}, {err.number, POLLIN, 0}}};
    ::poll(pipes.data(), pipes.size(), milliseconds);
    collect(out, result.out);
    collect(err, result.err);
  }
};

Process::Process(const std::vector<std::string>& arguments, const ProcessOptions& options)
    : state_(std::make_unique<State>()) {
  if (arguments.empty()) fail("no program to start");
  const std::vector<std::string> environment = environment_with(options.environment);
  const std::vector<char*> argv = pointers(arguments);
  const std::vector<char*> envp = pointers(environment);
  std::array<Descriptor, 3> theirs;
  open_pipe(theirs[0], state_->in);
  open_pipe(state_->out, theirs[1]);
  open_pipe(state_->err, theirs[2]);
  for (const int ours : {state_->in.number, state_->out.number, state_->err.number}) {
    ::fcntl(ours, F_SETFL, O_NONBLOCK);
  }

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, theirs[i].number, i);
  if (options.descriptor >= 0) posix_spawn_file_actions_adddup2(&actions, options.descriptor, 3);
  // The child starts with no signal blocked or ignored.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, &attributes, argv.data(), envp.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  // A search also ends in EACCES when it finds nothing and one folder in PATH is unreadable.
  if (error == ENOENT || (error == EACCES && arguments[0].find('/') == std::string::npos)) {
    fail("cannot start {}: it is not installed, or not executable in PATH", arguments[0]);
  }
  if (error != 0) fail("cannot start {}: {}", arguments[0], describe(error));
  state_->child = child;
}

Process::Process(Process&&) noexcept = default;
Process& Process::operator=(Process&&) noexcept = default;
Process::~Process() = default;

bool Process::write(std::string_view bytes) {
  Descriptor& in = state_->in;
  while (in.is_open() && !bytes.empty()) {
    state_->pump(50);
    const ssize_t count = write_without_signal(in.number, bytes);
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if ((errno != EAGAIN && errno != EINTR) || finished()) {
      in.close();
    }
  }
  return in.is_open();
}

bool Process::finished() {
  state_->reap(WNOHANG);
  state_->pump(0);
  return state_->child == 0;
}

void Process::kill(int signal) {
  if (state_->child != 0) ::kill(state_->child, signal);
}

void Process::close_input() {
  state_->in.close();
}

ProcessResult Process::wait() {
  close_input();
  // The program's own children may keep the pipes open after it ends, hence the time limit.
  while (!finished() && (state_->out.is_open() || state_->err.is_open())) state_->pump(50);
  state_->reap(0);
  return state_->result;
}

ProcessResult run(const std::vector<std::string>& arguments, const ProcessOptions& options) {
  return Process(arguments, options).wait();
}

}  // namespace ot::io
