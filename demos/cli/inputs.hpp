#pragma once

// Tables in files. Errors name the file, and say that `expected` was.

#include <filesystem>

#include "ot/core/measure.hpp"

namespace ot::cli {

Eigen::Map<const Matrix> as_matrix(const Array& array);

/// An array of one or two dimensions.
Array read_table(const std::filesystem::path& file, std::string_view expected);

/// An empty name gives no masses.
Vector read_masses(const std::filesystem::path& file, Index count);

Cloud read_cloud(const std::filesystem::path& file, const std::filesystem::path& masses,
                 std::string_view expected = "one point a row");

}  // namespace ot::cli
