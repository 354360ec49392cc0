#pragma once

// OFF and PLY, whose headers count what follows. CGAL's readers trust those counts, and crash or
// exhaust the memory on a damaged file. These keep only what they have read.

#include <boost/container/small_vector.hpp>
#include <string>

#include "ot/core/mesh.hpp"

namespace ot::io {

/// As the file has them: neither coordinates nor corners are checked.
struct Polygons {
  std::vector<Point> points;
  std::vector<boost::container::small_vector<int, 4>> faces;
};

Polygons decode_off(std::string text);
Polygons decode_ply(std::string bytes, bool is_binary);

}  // namespace ot::io
