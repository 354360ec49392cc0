#include <libdeflate.h>
#include <png.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>

#include "io/raster.hpp"

namespace ot::io {
namespace {

void on_error(png_structp png, png_const_charp message) {
  auto* trap = static_cast<Trap*>(png_get_error_ptr(png));
  std::snprintf(trap->message.data(), trap->message.size(), "%s", message);
  std::longjmp(trap->jump, 1);
}

void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

void take(png_structp png, png_bytep out, std::size_t count) {
  auto* rest = static_cast<std::string_view*>(png_get_io_ptr(png));
  if (count > rest->size()) png_error(png, "the file is cut short");
  std::memcpy(out, rest->data(), count);
  rest->remove_prefix(count);
}

void append(png_structp png, png_bytep bytes, std::size_t count) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(bytes), count);
}

struct Codec : Trap {
  bool writing;
  png_structp png;
  png_infop info;

  explicit Codec(bool write)
      : writing(write),
        png((write ? png_create_write_struct : png_create_read_struct)(
            PNG_LIBPNG_VER_STRING, static_cast<Trap*>(this), on_error, on_warning)),
        info(png_create_info_struct(png)) {
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() {
    writing ? png_destroy_write_struct(&png, &info) : png_destroy_read_struct(&png, &info, nullptr);
  }
};

void read_tags(png_structp png, png_infop info, Raster& raster) {
  png_bytep data = nullptr;
  png_uint_32 size = 0;
  if (png_get_eXIf_1(png, info, &size, &data) != 0) {
    raster.exif.assign("Exif\0\0", 6).append(reinterpret_cast<char*>(data), size);
  }
  if (png_get_valid(png, info, PNG_INFO_sRGB) != 0) return;
  png_charp name = nullptr;
  int compression = 0;
  if (png_get_iCCP(png, info, &name, &compression, &data, &size) != 0) {
    raster.icc.assign(reinterpret_cast<char*>(data), size);
  }
  png_get_gAMA(png, info, &raster.gamma);
  std::array<double, 8> c{};
  if (png_get_cHRM(png, info, &c[0], &c[1], &c[2], &c[3], &c[4], &c[5], &c[6], &c[7]) != 0) {
    raster.chromaticities = c;
  }
}

/// PNG's image data: each row as its difference from the one above, high bytes first, compressed.
/// libpng would compress it with zlib, which takes several times as long.
std::string image_data(const Raster& raster) {
  const std::size_t stride = raster.stride();
  const std::size_t size = (stride + 1) * raster.height;
  const auto rows = std::make_unique_for_overwrite<std::uint8_t[]>(size);
  const std::vector<std::uint8_t> zeros(stride);
  tbb::parallel_for(0, raster.height, [&](int y) {
    std::uint8_t* out = &rows[y * (stride + 1)];
    *out++ = PNG_FILTER_VALUE_UP;
    const std::uint8_t* row = raster.row(y);
    std::transform(row, row + stride, y > 0 ? raster.row(y - 1) : zeros.data(), out, std::minus());
    if (!raster.wide() || std::endian::native == std::endian::big) return;
    for (std::size_t i = 0, end = stride; i < end; i += 2) std::swap(out[i], out[i + 1]);
  });
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string data(libdeflate_zlib_compress_bound(compressor.get(), size), 0);
  data.resize(
      libdeflate_zlib_compress(compressor.get(), rows.get(), size, data.data(), data.size()));
  return data;
}

}  // namespace

Raster decode_png(std::string_view bytes) {
  Codec codec(false);
  Raster raster;
  codec.guard("damaged PNG", [&, png = codec.png, info = codec.info] {
    png_set_read_fn(png, &bytes, take);
    png_read_info(png, info);
    check_size(png_get_image_width(png, info), png_get_image_height(png, info));
    png_set_expand(png);
    if (std::endian::native == std::endian::little) png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    raster = Raster(png_get_image_width(png, info), png_get_image_height(png, info),
                    png_get_channels(png, info), (1 << png_get_bit_depth(png, info)) - 1);
    for (int pass = 0; pass < passes; ++pass) {
      for (int y = 0; y < raster.height; ++y) png_read_row(png, raster.row(y), nullptr);
    }
    png_read_end(png, info);
    read_tags(png, info, raster);
  });
  return raster;
}

std::string encode_png(const Raster& raster) {
  const std::string data = image_data(raster);
  Codec codec(true);
  std::string bytes;
  bytes.reserve(data.size() + 1024);
  codec.guard("cannot encode PNG", [&, png = codec.png, info = codec.info] {
    png_set_write_fn(png, &bytes, append, [](png_structp) {});
    const int type = (raster.channels > 2 ? PNG_COLOR_MASK_COLOR : 0) |
                     (raster.has_alpha() ? PNG_COLOR_MASK_ALPHA : 0);
    png_set_IHDR(png, info, raster.width, raster.height, raster.wide() ? 16 : 8, type,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, info);
    const auto chunk = [&](const char* name, std::string_view content) {
      png_write_chunk(png, reinterpret_cast<png_const_bytep>(name),
                      reinterpret_cast<png_const_bytep>(content.data()), content.size());
    };
    // Readers refuse a chunk that is very long.
    constexpr std::size_t longest = 1 << 22;
    for (std::size_t start = 0; start < data.size(); start += longest)
      chunk("IDAT", std::string_view(data).substr(start, longest));
    chunk("IEND", "");
  });
  return bytes;
}

}  // namespace ot::io
