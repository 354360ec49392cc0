#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

#include "ot/core/array.hpp"
#include "ot/core/image.hpp"

namespace ot::test {

std::string bytes(std::initializer_list<int> values);
std::string big_endian(std::uint64_t value, int size);
std::string little_endian(std::uint64_t value, int size);

/// Reads the bytes from a file whose name says nothing about them.
Image image_from(std::string_view content, int max_side = 0);
Array array_from(std::string_view content);

std::string deflate(std::string_view data);
std::string png_chunk(std::string_view type, std::string_view data);
/// `rows` each start with their filter byte; `chunks` go before the data.
std::string png(int width, int height, int depth, int colour_type, std::string_view rows,
                std::string_view chunks = "", bool interlaced = false);

struct JpegOptions {
  int channels = 3;
  bool progressive = false;
  bool transform = true;  ///< Store YCbCr or YCCK, not RGB or CMYK.
  int subsampling = 1;    ///< Of chroma, across.
  std::string exif;
  std::string icc;
};
std::string jpeg(int width, int height, std::string samples, const JpegOptions& options = {});

/// Random levels of the given depth.
Image random_image(int width, int height, int depth, bool alpha, bool grey, unsigned seed);

/// A pixel in 8-bit levels.
using Levels = std::array<int, 4>;
Levels levels(const Image& image, int x, int y);
int distance(const Levels& a, const Levels& b);

/// The number of files and folders in a folder, hidden ones included.
int count_entries(const std::filesystem::path& folder);

}  // namespace ot::test
