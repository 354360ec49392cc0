#pragma once

#include "program/command.hpp"

namespace ot::program {

struct Subcommand {
  std::string_view name;
  std::string_view summary;
  int (*run)(std::span<const std::string>);
};

/// The whole of a `main` whose first argument names what to do.
int run_subcommand(const Usage& usage, std::span<const Subcommand> subcommands, int argc,
                   char** argv);

}  // namespace ot::program
