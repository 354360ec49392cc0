#include "ot/io/output.hpp"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "io/fixtures.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

using namespace ot;
using namespace ot::test;
namespace fs = std::filesystem;

TEST_CASE("output appears on commit and not before") {
  const Scratch scratch;
  const fs::path path = scratch.write("a.txt", "old");
  io::OutputFile(path).write("abandoned");
  CHECK(count_entries(scratch.path()) == 1);
  io::OutputFile file(path);
  file.write("ne");
  file.write("w");
  CHECK(read_bytes(path) == "old");
  file.commit();
  CHECK(read_bytes(path) == "new");
  CHECK(count_entries(scratch.path()) == 1);
}

TEST_CASE("permissions, links and long names") {
  const Scratch scratch;
  const fs::path path = scratch / std::string(255, 'a');
  fs::create_symlink(path.filename(), scratch / "link");
  const mode_t before = umask(027);
  io::write_file(scratch / "link", "1");
  umask(before);
  CHECK(fs::status(path).permissions() == fs::perms(0640));
  fs::permissions(path, fs::perms(0600));
  io::write_file(scratch / "link", "2");
  CHECK(fs::status(path).permissions() == fs::perms(0600));
  CHECK(read_bytes(path) == "2");
  CHECK(fs::is_symlink(scratch / "link"));
}

TEST_CASE("running out of space throws and spares the old file") {
  const Scratch scratch;
  const fs::path path = scratch.write("a.txt", "old");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{100, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  std::string message;
  setrlimit(RLIMIT_FSIZE, &small);
  try {
    io::write_file(path, std::string(1000, 'x'));
  } catch (const InputError& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  CHECK(message.starts_with(path.string() + ": cannot write"));
  CHECK(read_bytes(path) == "old");
  CHECK(count_entries(scratch.path()) == 1);
}

TEST_CASE("a signal handler removes pending files") {
  const Scratch scratch;
  io::write_file(scratch / "done", "1");
  io::OutputFile first(scratch / "a");
  const io::OutputFile second(scratch / "b");
  CHECK(count_entries(scratch.path()) == 3);
  const auto handler = std::signal(SIGUSR1, [](int) { io::remove_pending_outputs(); });
  std::raise(SIGUSR1);
  std::signal(SIGUSR1, handler);
  CHECK(count_entries(scratch.path()) == 1);
  CHECK_INPUT_ERROR(first.commit(), "cannot write");
}

TEST_CASE("outputs are checked up front") {
  const Scratch scratch;
  const std::array inputs{scratch / "absent", scratch.write("in.csv", "1")};
  fs::create_symlink("in.csv", scratch / "soft");
  fs::create_hard_link(inputs[1], scratch / "hard");
  fs::create_directory(scratch / "folder");
  for (const char* name : {"in.csv", "soft", "hard", "folder/../in.csv"}) {
    CHECK_INPUT_ERROR(io::check_output(scratch / name, inputs), "would replace the input");
  }
  CHECK_NOTHROW(io::check_output(scratch / "out.csv", inputs));
  CHECK_INPUT_ERROR(io::check_output(scratch / "folder"), "is a folder");
  CHECK_INPUT_ERROR(io::check_output(scratch / "nowhere/a.csv"), "nowhere does not exist");
  CHECK_INPUT_ERROR(io::check_output(""), "empty");
  mkfifo((scratch / "pipe").c_str(), 0600);
  CHECK_INPUT_ERROR(io::check_output(scratch / "pipe"), "device or pipe");
  CHECK(io::extension("a.b/Photo.JPeG") == ".jpeg");
  CHECK(io::extension("a.b/photo").empty());
}

TEST_CASE("an unwritable folder is refused" * doctest::skip(geteuid() == 0)) {
  const Scratch scratch;
  fs::permissions(scratch.path(), fs::perms(0500));
  CHECK_INPUT_ERROR(io::check_output(scratch / "a.csv"), "cannot write");
}
