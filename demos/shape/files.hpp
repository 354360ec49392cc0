#pragma once

#include <filesystem>

#include "ot/graphics/shape.hpp"

namespace ot::demo {

/// Those of meshes, and .npy.
std::vector<std::string> shape_extensions();

Shape read_shape(const std::filesystem::path& file);
Region read_region(const std::filesystem::path& file);

/// As voxels or as a mesh, by the extension.
void write_solid(const std::filesystem::path& file, const Voxels& solid);

}  // namespace ot::demo
