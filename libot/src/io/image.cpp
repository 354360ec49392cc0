#include "ot/io/image.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "io/raster.hpp"
#include "ot/io/output.hpp"

namespace ot::io {
namespace {

using namespace std::string_view_literals;

// TGA has no signature, but few headers are plausible and none of them is text.
bool looks_like_tga(std::string_view bytes) {
  const auto among = [&](int at, std::string_view allowed) {
    return allowed.find(bytes[at]) != std::string_view::npos;
  };
  return bytes.size() >= 18 && among(16, "\x08\x0f\x10\x18\x20") &&
         ((bytes[1] == 0 && among(2, "\x02\x03\x0a\x0b")) ||
          (bytes[1] == 1 && among(2, "\x01\x09")));
}

float clamp_unit(float value) {
  return value > 0 ? std::min(value, 1.0f) : 0;  // NaN gives 0.
}

template <typename Sample>
Raster quantize(const Image& image, bool keep_alpha) {
  constexpr int maximum = (1 << 8 * sizeof(Sample)) - 1;
  const bool alpha = image.has_alpha && keep_alpha;
  const int colours = image.grey ? 1 : 3;
  Raster raster(image.width, image.height, colours + (alpha ? 1 : 0), maximum);
  const auto level = [](double value) {
    return static_cast<Sample>((2 * maximum * value + 1) / 2);
  };
  tbb::parallel_for(0, image.height, [&](int y) {
    auto* out = raster.row<Sample>(y);
    for (int x = 0; x < image.width; ++x) {
      const auto pixel = image.at(x, y);
      const float cover = image.has_alpha && !keep_alpha ? clamp_unit(pixel[3]) : 1;
      for (int c = 0; c < colours; ++c) {
        *out++ = level(cover * clamp_unit(image.grey ? luma(pixel) : pixel[c]) + (1 - cover));
      }
      if (alpha) *out++ = level(clamp_unit(pixel[3]));
    }
  });
  return raster;
}

}  // namespace

void check_size(std::int64_t width, std::int64_t height) {
  if (width <= 0 || height <= 0) fail("a picture of {}×{} has no pixels", width, height);
  if (width > max_image_pixels / height) {
    fail("a picture of {}×{} is over the limit of {} megapixels", width, height,
         max_image_pixels / 1'000'000);
  }
}

Raster::Raster(std::int64_t columns, std::int64_t rows, int channel_count, int largest)
    : width(columns), height(rows), channels(channel_count), maximum(largest) {
  check_size(columns, rows);
  samples = std::make_unique_for_overwrite<std::uint8_t[]>(stride() * height);
}

std::string_view image_format(std::string_view bytes) {
  struct Signature {
    std::string_view format, text;
    std::size_t offset = 0;
  };
  static constexpr Signature signatures[] = {{"PNG", "\x89PNG"},
                                             {"JPEG", "\xff\xd8\xff"},
                                             {"HDR", "#?RADIANCE"},
                                             {"HDR", "#?RGBE"},
                                             {"GIF", "GIF87a"},
                                             {"GIF", "GIF89a"},
                                             {"PSD", "8BPS\0"sv},
                                             {"WebP", "WEBPVP8", 8},
                                             {"TIFF", "II*\0"sv},
                                             {"TIFF", "MM\0*"sv},
                                             {"TIFF", "II+\0"sv},
                                             {"AVIF", "ftypavi", 4},
                                             {"HEIC", "ftyphe", 4},
                                             {"HEIC", "ftypmif1", 4},
                                             {"video", "ftyp", 4},
                                             {"OpenEXR", "v/1\x01"},
                                             {"JPEG XL", "\xff\x0a"},
                                             {"JPEG XL", "JXL \r\n", 4},
                                             {"JPEG 2000", "jP  \r\n", 4},
                                             {"PDF", "%PDF-"},
                                             {"SVG", "<svg"}};
  for (const auto& [format, text, offset] : signatures) {
    if (bytes.size() > offset && bytes.substr(offset).starts_with(text)) return format;
  }
  if (bytes.starts_with("BM") && bytes.size() >= 18 && bytes[17] == 0) return "BMP";
  if (bytes.size() > 2 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6') {
    // A column of text may be called P1, but a comment or the width follows the signature.
    const std::size_t next = bytes.find_first_not_of(" \t\r\n", 2);
    if (next > 2 && next < bytes.size() && "#123456789"sv.find(bytes[next]) != bytes.npos) {
      return "PNM";
    }
  }
  return looks_like_tga(bytes) ? "TGA" : "";
}

Raster decode_image(std::string_view bytes) {
  const std::string_view format = image_format(bytes);
  if (format == "PNG") return decode_png(bytes);
  if (format == "JPEG") return decode_jpeg(bytes);
  if (format == "HDR") return decode_radiance(bytes);
  if (format == "PNM") return decode_pnm(bytes);
  if (format == "BMP" || format == "GIF" || format == "PSD" || format == "TGA") {
    return decode_stb(bytes, format);
  }
  constexpr std::string_view supported = "PNG, JPEG, Radiance HDR, BMP, GIF, TGA, PNM or PSD";
  if (format.empty()) fail("not a picture in a supported format: {}", supported);
  fail("{} files are not supported; convert it to {}", format, supported);
}

std::string encode_image(const Image& image, std::string_view type) {
  check_size(image.width, image.height);
  if (image.pixels.size() != 4 * image.size()) {
    fail("{} values do not make {}×{} RGBA pixels", image.pixels.size(), image.width, image.height);
  }
  if (type == ".png") {
    return encode_png(image.depth > 8 ? quantize<std::uint16_t>(image, true)
                                      : quantize<std::uint8_t>(image, true));
  }
  if (type == ".jpg" || type == ".jpeg") return encode_jpeg(quantize<std::uint8_t>(image, false));
  if (type == ".hdr") return encode_radiance(image);
  fail("a picture's name must end in .png, .jpg, .jpeg or .hdr");
}

Image image_from(std::string_view bytes) {
  return develop(decode_image(bytes), 0);
}

Image read_image(const std::filesystem::path& path, int max_side) {
  return naming(path, [&] {
    Raster raster = decode_image(read_file(path));
    return develop(std::move(raster), max_side);
  });
}

void write_image(const std::filesystem::path& path, const Image& image) {
  write_file(path, naming(path, [&] { return encode_image(image, extension(path)); }));
}

}  // namespace ot::io
