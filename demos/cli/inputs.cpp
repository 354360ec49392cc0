#include "cli/inputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ot/core/error.hpp"
#include "ot/io/array.hpp"

namespace ot::cli {

using std::filesystem::path;

Eigen::Map<const Matrix> as_matrix(const Array& array) {
  return {array.values.data(), static_cast<Index>(array.shape[0]),
          array.shape.size() > 1 ? static_cast<Index>(array.shape[1]) : 1};
}

Array read_table(const path& file, std::string_view expected) {
  Array array = io::read_array(file);
  if (array.shape.empty() || array.shape.size() > 2 || array.values.empty()) {
    throw InputError(fmt::format("{}: expected {}, not an array of shape ({})", file.string(),
                                 expected, fmt::join(array.shape, ", ")));
  }
  return array;
}

Vector read_masses(const path& file, Index count) {
  if (file.empty()) return {};
  const Array array = read_table(file, "a row or column of masses");
  const auto masses = as_matrix(array);
  if (masses.rows() > 1 && masses.cols() > 1) {
    throw InputError(fmt::format("{}: expected a row or column of masses, not a table of {}x{}",
                                 file.string(), masses.rows(), masses.cols()));
  }
  normalized_masses(masses.reshaped(), count, file.string());
  return masses.reshaped();
}

Cloud read_cloud(const path& file, const path& masses, std::string_view expected) {
  const Matrix points = as_matrix(read_table(file, expected));
  check_points(points, file.string());
  return {points, read_masses(masses, points.rows())};
}

}  // namespace ot::cli
