#pragma once

#include <nlohmann/json.hpp>

#include "ot/core/matrix.hpp"
#include "program/command.hpp"

namespace ot::program {

/// An array for each row.
inline Json rows_of(const Matrix& matrix) {
  Json rows = Json::array();
  for (const auto& row : matrix.rowwise()) rows.push_back(std::vector(row.begin(), row.end()));
  return rows;
}

}  // namespace ot::program
