#include "ot/io/grid.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/raster.hpp"
#include "io/table.hpp"
#include "ot/io/image.hpp"
#include "ot/io/output.hpp"

namespace ot::io {
namespace {

// Recovers in double the 8-bit or 16-bit level that a float stands for, so that a picture and a
// table of its levels are the same measure.
double widen(float value) {
  const double level = std::rint(value * 65535.0) / 65535;
  return static_cast<float>(level) == value ? level : value;
}

Array from_picture(const Image& image, bool invert) {
  Array grid{{static_cast<std::size_t>(image.height), static_cast<std::size_t>(image.width)}};
  grid.values.reserve(image.size());
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) grid.values.push_back(widen(luma(image.at(x, y))));
  }
  const double white = std::max(1.0, std::ranges::max(grid.values));  // Over 1 only in HDR.
  for (std::size_t i = 0; i < image.size(); ++i) {
    double& value = grid.values[i];
    value = (invert ? white - value : value) * widen(image.pixels[4 * i + 3]);
  }
  return grid;
}

}  // namespace

Array read_grid(const std::filesystem::path& path, bool invert) {
  return naming(path, [&] {
    std::string bytes = read_file(path);
    const std::string_view format = image_format(bytes);
    // Only the name tells PNM as text from a column headed P1.
    const bool table = format == "PNM" && (extension(path) == ".csv" || extension(path) == ".tsv");
    if (!format.empty() && !table) return from_picture(image_from(bytes), invert);

    const bool text = !bytes.starts_with(npy_signature);
    Array grid = text ? decode_text(std::move(bytes)) : decode_npy(bytes);
    if (text && std::ranges::min(grid.shape) == 1) grid.shape = {grid.values.size()};
    if (grid.shape.empty() || grid.shape.size() > 3) {
      fail("a grid has 1 to 3 dimensions, but this array has {}", grid.shape.size());
    }
    if (grid.values.empty()) fail("the grid has no cells");
    if (invert) {  // Values that are not finite stay so, and do not spread to other cells.
      double largest = std::numeric_limits<double>::lowest();
      for (const double value : grid.values) {
        if (std::isfinite(value)) largest = std::max(largest, value);
      }
      for (double& value : grid.values) value = largest - value;
    }
    return grid;
  });
}

}  // namespace ot::io
