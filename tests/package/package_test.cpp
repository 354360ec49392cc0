#include "support/programs.hpp"

using namespace ot;
using namespace ot::test;
namespace fs = std::filesystem;

namespace {

std::string succeed(const Arguments& arguments) {
  const io::ProcessResult result = io::run(arguments, {.environment = {"DISPLAY"}});
  INFO(result.out, result.err);
  REQUIRE(result.status == 0);
  return result.out;
}

/// Builds the docs' examples in a project of their own, and runs the README's.
void check_consumer(const fs::path& build, const std::string& setting) {
  const std::string source = OT_SOURCE;
  succeed({"cmake", "-G", "Ninja", "-S", source + "/tests/package/consumer", "-B", build, setting,
           "-DLIBOT_SOURCE=" + source, std::string("-DCMAKE_CXX_COMPILER=") + OT_COMPILER,
           std::string("-DCMAKE_CXX_FLAGS=") + OT_FLAGS});
  succeed({"cmake", "--build", build, "--parallel", "2", "--target",
           setting == "-DFETCH=ON" ? "README" : "all"});
  CHECK(succeed({build / "README"}) == "0 -> 1: 0.5\n1 -> 0: 0.5\n");
}

}  // namespace

TEST_CASE("an installed tree can be moved, runs its demos, and serves find_package") {
  const Scratch scratch;
  const fs::path prefix = scratch / "moved here";
  succeed({"cmake", "--install", OT_BUILD, "--prefix", scratch / "installed"});
  fs::rename(scratch / "installed", prefix);
  const auto demos = nlohmann::json::parse(succeed({prefix / "bin/ot-gallery", "--json"}))["demos"];
  CHECK(demos == report({"ot-gallery"})["demos"]);
  for (const auto& demo : demos) {
    const std::string program = std::string("ot-").append(demo.get<std::string>());
    CHECK(succeed({prefix / "bin" / program, "--version"}).starts_with(program));
    CHECK(read_bytes(prefix / "share/applications" / (program + ".desktop"))
              .find(std::string("Exec=").append(program)) != std::string::npos);
  }
  INFO("the sample looks as it does in the build folder");
  for (const fs::path& folder : {prefix / "bin", fs::path(OT_PROGRAMS)})
    succeed({folder / "ot-stipple", "--points", "500", "-t", "2", "-o",
             scratch / (folder == OT_PROGRAMS ? "built.png" : "installed.png")});
  CHECK(read_bytes(scratch / "built.png") == read_bytes(scratch / "installed.png"));
  check_consumer(scratch / "consumer", "-DCMAKE_PREFIX_PATH=" + prefix.string());
}

TEST_CASE("another project builds the library through FetchContent") {
  const Scratch scratch;
  check_consumer(scratch.path(), "-DFETCH=ON");
}
