#pragma once

#include <span>
#include <string>

namespace ot::cli {

/// Each takes the arguments after its own name and returns the exit code.
int exact_command(std::span<const std::string> arguments);
int sinkhorn_command(std::span<const std::string> arguments);
int barycenter_command(std::span<const std::string> arguments);
int coordinates_command(std::span<const std::string> arguments);
int semidiscrete_command(std::span<const std::string> arguments);
int sliced_command(std::span<const std::string> arguments);
int sliced_barycenter_command(std::span<const std::string> arguments);
int gaussian_command(std::span<const std::string> arguments);
int fluid_command(std::span<const std::string> arguments);

}  // namespace ot::cli
