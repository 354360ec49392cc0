// stb_image loops forever on a Radiance file that is cut short, and its writer does not round.

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>

#include "io/raster.hpp"

namespace ot::io {
namespace {

std::string_view take(std::string_view& rest, std::size_t count) {
  if (count > rest.size()) cut_short();
  const std::string_view taken = rest.substr(0, count);
  rest.remove_prefix(count);
  return taken;
}

std::string_view take_line(std::string_view& rest) {
  const std::string_view line = take(rest, rest.find('\n'));
  rest.remove_prefix(1);
  return line;
}

// What starts a run-length encoded row; empty for widths that cannot have one.
std::string row_marker(int width) {
  if (width < 8 || width > 32767) return "";
  return {2, 2, static_cast<char>(width >> 8), static_cast<char>(width & 255)};
}

std::array<std::uint8_t, 4> to_rgbe(std::span<const float, 4> pixel) {
  std::array<double, 3> light{};
  for (int c = 0; c < 3; ++c) {
    if (pixel[c] > 0) light[c] = std::min(srgb_to_linear(pixel[c]), 1e38f);
  }
  const double largest = std::ranges::max(light);
  if (largest < 1e-38) return {};
  int exponent = 0;
  if (std::frexp(largest, &exponent) * 256 >= 255.5) ++exponent;
  std::array<std::uint8_t, 4> rgbe{0, 0, 0, static_cast<std::uint8_t>(exponent + 128)};
  for (int c = 0; c < 3; ++c) rgbe[c] = std::lround(std::ldexp(light[c], 8 - exponent));
  return rgbe;
}

}  // namespace

Raster decode_radiance(std::string_view bytes) {
  for (auto line = take_line(bytes); !line.empty(); line = take_line(bytes)) {
    if (line.starts_with("FORMAT=32-bit_rle_xyze")) fail("unsupported HDR: it holds XYZ, not RGB");
  }
  int width = 0;
  int height = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): nine digits always fit.
  if (std::sscanf(std::string(take_line(bytes)).c_str(), "-Y %9d +X %9d", &height, &width) != 2) {
    fail("damaged or unsupported HDR: its size is not given as -Y height +X width");
  }
  Raster raster(width, height, 4);
  raster.model = Raster::Model::rgbe;
  const std::string marker = row_marker(width);
  for (int y = 0; y < height; ++y) {
    std::uint8_t* row = raster.row(y);
    if (marker.empty() || !bytes.starts_with(marker)) {
      std::memcpy(row, take(bytes, raster.stride()).data(), raster.stride());
      continue;
    }
    bytes.remove_prefix(marker.size());
    for (int c = 0; c < 4; ++c) {
      for (int x = 0; x < width;) {
        const int code = static_cast<std::uint8_t>(take(bytes, 1)[0]);
        const bool repeat = code > 128;
        const int count = repeat ? code - 128 : code;
        if (count == 0 || count > width - x) fail("damaged HDR: a bad run in row {}", y + 1);
        const std::string_view run = take(bytes, repeat ? 1 : count);
        for (int i = 0; i < count; ++i) row[4 * x++ + c] = run[repeat ? 0 : i];
      }
    }
  }
  return raster;
}

std::string encode_radiance(const Image& image) {
  std::string bytes =
      fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", image.height, image.width);
  const std::string marker = row_marker(image.width);
  std::vector<std::array<std::uint8_t, 4>> row(image.width);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) row[x] = to_rgbe(image.at(x, y));
    if (marker.empty()) {
      bytes.append(reinterpret_cast<const char*>(row.data()), 4 * row.size());
      continue;
    }
    bytes += marker;  // Some readers take only this layout. All runs are literal.
    for (int c = 0; c < 4; ++c) {
      for (int x = 0; x < image.width; ++x) {
        if (x % 128 == 0) bytes += static_cast<char>(std::min(128, image.width - x));
        bytes += static_cast<char>(row[x][c]);
      }
    }
  }
  return bytes;
}

}  // namespace ot::io
