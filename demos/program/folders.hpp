#pragma once

#include "program/command.hpp"

namespace ot::program {

/// Sorted by name: the files in `folder` that have one of `extensions`, hidden ones aside.
Paths files_in(const std::filesystem::path& folder, std::span<const std::string> extensions);

}  // namespace ot::program
