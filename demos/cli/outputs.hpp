#pragma once

#include "ot/core/transport.hpp"
#include "program/command.hpp"

namespace ot::cli {

/// Refuses, before any work, a file that `io::write_array` could not write or that is an input.
/// An empty name asks for no file.
void check_array_output(const std::filesystem::path& file, const program::Paths& inputs);

void write_table(const std::filesystem::path& file, const Matrix& table);

/// Rows of i, j, mass.
void write_plan(const std::filesystem::path& file, const Plan& plan);

inline constexpr const char* plan_help =
    "Write the plan as rows of i, j, mass, counting from 0: .npy, .csv, .tsv or .txt.";

}  // namespace ot::cli
