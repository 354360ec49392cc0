#include "program/subcommands.hpp"

#include <fmt/format.h>

namespace ot::program {

int run_subcommand(const Usage& usage, std::span<const Subcommand> subcommands, int argc,
                   char** argv) {
  return guarded_main(usage.name, argc, argv, [&](std::span<const std::string> arguments) {
    if (arguments.empty()) throw InputError("name a command (see --help)");
    const std::string& first = arguments.front();
    for (const Subcommand& subcommand : subcommands) {
      if (subcommand.name == first) return subcommand.run(arguments.subspan(1));
    }
    if (first == "--version") {
      fmt::print("{} {}\n", usage.name, version());
      return 0;
    }
    if (first != "--help" && first != "-h")
      throw InputError(fmt::format("there is no command '{}' (see --help)", first));
    fmt::print("{}\n\nUsage: {} COMMAND [arguments]\n\n", usage.summary, usage.name);
    for (const Subcommand& subcommand : subcommands)
      fmt::print("  {:<18} {}\n", subcommand.name, subcommand.summary);
    fmt::print("\n'{} COMMAND --help' lists a command's options.\n\nExample:\n  {}\n", usage.name,
               usage.example);
    return 0;
  });
}

}  // namespace ot::program
