#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_NO_STDIO
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_ONLY_PSD
#define STBI_ONLY_TGA
#define STBI_FAILURE_USERMSG
#define STBI_ASSERT(condition)
#include <stb_image.h>

#include <algorithm>
#include <cstring>

#include "io/raster.hpp"

namespace ot::io {
namespace {

// stb_image takes missing bytes for zeros, so this source notes when it asks for any. Its first
// read, and each later one into the same buffer, only looks ahead and needs a single byte.
struct Source {
  std::string_view rest;
  const char* look_ahead = nullptr;
  bool overrun = false;
};

constexpr stbi_io_callbacks callbacks{
    [](void* user, char* out, int size) {
      auto& source = *static_cast<Source*>(user);
      if (source.look_ahead == nullptr) source.look_ahead = out;
      const int count = source.rest.copy(out, size);
      source.rest.remove_prefix(count);
      source.overrun |= count < (out == source.look_ahead ? 1 : size);
      return count;
    },
    [](void* user, int count) {
      auto& rest = static_cast<Source*>(user)->rest;
      rest.remove_prefix(std::min<std::size_t>(count, rest.size()));
    },
    [](void* user) { return static_cast<int>(static_cast<Source*>(user)->rest.empty()); }};

std::size_t big_endian(std::string_view bytes, std::size_t at, std::size_t count) {
  if (at + count > bytes.size()) cut_short();
  std::size_t value = 0;
  for (const char byte : bytes.substr(at, count)) value = value << 8 | (byte & 255);
  return value;
}

// Also refuses what stb_image would garble or could not explain.
bool is_16_bit_psd(std::string_view bytes) {
  if (big_endian(bytes, 24, 2) != 3) fail("unsupported PSD: not in RGB mode; export it as PNG");
  std::size_t at = 26;
  for (int section = 0; section < 3; ++section) at += 4 + big_endian(bytes, at, 4);
  const bool wide = big_endian(bytes, 22, 2) == 16;
  if (wide && big_endian(bytes, at, 2) != 0) {
    fail("unsupported PSD: 16 bits with compression; export it as PNG");
  }
  return wide;
}

template <typename Sample>
Raster to_raster(const Sample* rgba, int width, int height, bool grey) {
  constexpr int maximum = (1 << 8 * sizeof(Sample)) - 1;
  const Sample* end = rgba + std::size_t{4} * width * height;
  bool alpha = false;
  for (const Sample* pixel = rgba; pixel < end; pixel += 4) alpha |= pixel[3] != maximum;
  const int colours = grey ? 1 : 3;
  Raster raster(width, height, colours + (alpha ? 1 : 0), maximum);
  auto* out = raster.row<Sample>(0);
  for (const Sample* pixel = rgba; pixel < end; pixel += 4) {
    out = std::copy_n(pixel, colours, out);
    if (alpha) *out++ = pixel[3];
  }
  return raster;
}

}  // namespace

Raster decode_stb(std::string_view bytes, std::string_view format) {
  const bool wide = format == "PSD" && is_16_bit_psd(bytes);
  int width = 0;
  int height = 0;
  int channels = 0;
  Source source{bytes};
  if (format == "PSD") {
    check_size(big_endian(bytes, 18, 4), big_endian(bytes, 14, 4));
  } else if (stbi_info_from_callbacks(&callbacks, &source, &width, &height, &channels) != 0) {
    if (source.overrun) cut_short();
    check_size(width, std::abs(std::int64_t{height}));  // Negative in a top-down BMP.
  } else {
    fail("damaged or unsupported {}; convert it to PNG", format);
  }

  source = {bytes};
  const auto load = [&](auto function) {
    auto* rgba = function(&callbacks, &source, &width, &height, &channels, 4);
    const std::unique_ptr<void, void (*)(void*)> owner(rgba, stbi_image_free);
    if (source.overrun) cut_short();
    if (rgba == nullptr) {
      const char* reason = stbi_failure_reason();
      fail("damaged or unsupported {}: {}", format, reason != nullptr ? reason : "no picture");
    }
    return to_raster(rgba, width, height, channels < 3);
  };
  return wide ? load(stbi_load_16_from_callbacks) : load(stbi_load_from_callbacks);
}

}  // namespace ot::io
