#include "ot/io/process.hpp"

#include <sys/wait.h>

#include <thread>

#include "io/fixtures.hpp"
#include "ot/io/output.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

using namespace ot;
using namespace ot::test;

TEST_CASE("a program's arguments, environment, output and status") {
  CHECK(io::run({"printf", "%s|", "a b", "$HOME;*", ""}).out == "a b|$HOME;*||");
  const io::ProcessResult result =
      io::run({"sh", "-c", "echo $A ${HOME-none}; echo oops >&2; exit 3"},
              {.environment = {"A=1", "A=2=3", "HOME"}});
  CHECK(result.status == 3);
  CHECK(result.out == "2=3 none\n");
  CHECK(result.err == "oops\n");
  CHECK_INPUT_ERROR(io::run({"ot-absent-program"}), "ot-absent-program: it is not installed");
}

TEST_CASE("full pipes cause no deadlock") {
  const std::string input(3'000'000, 'x');
  io::Process process({"sh", "-c", "head -c 1000000 /dev/zero >&2; cat"});
  CHECK(process.write(input));
  const io::ProcessResult result = process.wait();
  CHECK(result.out == input);
  CHECK(result.err.size() == 1'000'000);
}

TEST_CASE("writing to a program that does not read is no signal") {
  io::Process process({"true"});
  CHECK_FALSE(process.write(std::string(3'000'000, 'x')));
  CHECK(process.wait().status == 0);
}

TEST_CASE("programs can be polled and killed") {
  io::Process talker({"head", "-c", "1000000", "/dev/zero"});
  while (!talker.finished()) std::this_thread::yield();
  CHECK(talker.wait().out.size() == 1'000'000);
  io::Process sleeper({"sleep", "100"});
  CHECK_FALSE(sleeper.finished());
  sleeper.kill(SIGTERM);
  CHECK(sleeper.wait().status == 128 + SIGTERM);
}

TEST_CASE("no descriptor and no zombie is left") {
  const int descriptors = count_entries("/dev/fd");
  const std::string inherited = io::run({"ls", "/dev/fd"}).out;
  {
    const Scratch scratch;
    const io::OutputFile file(scratch / "a");
    const io::Process abandoned({"sleep", "100"});
    CHECK(io::run({"ls", "/dev/fd"}).out == inherited);
  }
  CHECK(count_entries("/dev/fd") == descriptors);
  CHECK(waitpid(-1, nullptr, WNOHANG) == -1);
}
