#pragma once

#include "ot/graphics/material_interpolation.hpp"
#include "program/command.hpp"

namespace ot::demo {

/// The inputs, told apart by their extensions. Of several meshes or environments, the last counts.
struct BrdfFiles {
  /// Throws InputError on a file of another kind.
  explicit BrdfFiles(const program::Paths& inputs);

  program::Paths materials;
  std::filesystem::path mesh;
  std::filesystem::path environment;
};

std::vector<std::string> brdf_extensions();

MaterialPointer read_material(const std::filesystem::path& file);
/// As MERL or UTIA, by the extension.
void write_material(const std::filesystem::path& file, const Material& material);

}  // namespace ot::demo
