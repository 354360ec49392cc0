#pragma once

#include "program/command.hpp"

namespace ot::program {

/// Assigns the command's parameters and inputs. False if it printed the help or the version.
bool read_arguments(Command& command, std::span<const std::string> arguments);

}  // namespace ot::program
