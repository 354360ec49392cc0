#pragma once

#include "program/folders.hpp"
#include "viewer/demo.hpp"

namespace ot::viewer {

/// `files`, with each folder replaced by its `files_in`, and each numbered name by its frames.
/// Throws InputError if a folder has none.
program::Paths expand_folders(const program::Paths& files, std::span<const std::string> extensions);

/// As `expand_folders`, for a demo's whole list of inputs.
program::Paths expand_inputs(const program::Paths& files, const Description& description);

/// Whether an output's name asks for a folder: it is one, or has no extension.
bool names_folder(const std::filesystem::path& output);

}  // namespace ot::viewer
