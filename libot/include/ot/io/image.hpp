#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "ot/core/image.hpp"

namespace ot::io {

/// Larger pictures are refused before any memory is set aside for them.
inline constexpr std::int64_t max_image_pixels = 200'000'000;

/// Reads PNG, JPEG, Radiance HDR, BMP, GIF, TGA, PNM or PSD, told apart by content, and returns the
/// picture upright and in sRGB. Untagged and sRGB values are only divided by their maximum.
/// If `max_side` is positive and less than the longer side, the picture is reduced to that size by
/// averaging areas in linear light, weighted by alpha, with no full-size float copy.
/// Throws InputError if the file is missing, damaged, cut short, too large or of another format.
Image read_image(const std::filesystem::path& path, int max_side = 0);

/// The same, from a file's contents.
Image image_from(std::string_view bytes);

/// Reduces a picture as `read_image` does.
Image reduce_image(const Image& image, int max_side);

/// The usual extensions of the files that `read_image` reads, in lower case.
inline std::vector<std::string> image_extensions() {
  return {".png", ".jpg", ".jpeg", ".hdr", ".bmp", ".gif",
          ".tga", ".ppm", ".pgm",  ".pbm", ".pnm", ".psd"};
}

/// Writes .png (16 bits if `image.depth` exceeds 8), .jpg or .jpeg (over white) or .hdr (without
/// alpha), whole or not at all. Values are clamped to the format's range and rounded once.
/// Throws InputError on another extension, an empty picture or a failure to write.
void write_image(const std::filesystem::path& path, const Image& image);

/// The file that `write_image` writes for a lower-case extension.
std::string encode_image(const Image& image, std::string_view type);

}  // namespace ot::io
