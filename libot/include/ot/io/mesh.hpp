#pragma once

// Mesh files. They are in a target of their own, ot::mesh_io, since they need CGAL.

#include <filesystem>
#include <string>

#include "ot/core/mesh.hpp"

namespace ot::io {

/// .obj, .off, .ply and .stl
const std::vector<std::string>& mesh_extensions();

/// Reads the faces of a file in the format of its extension, and splits them into triangles. Throws
/// InputError, naming the file, if it is damaged or has no face.
Mesh read_mesh(const std::filesystem::path& path);

/// Whole or not at all. PLY and STL are binary, and only STL rounds coordinates to floats.
void write_mesh(const std::filesystem::path& path, const Mesh& mesh);

/// The file that `write_mesh` writes for one of `mesh_extensions`.
std::string encode_mesh(const Mesh& mesh, std::string_view type);

}  // namespace ot::io
