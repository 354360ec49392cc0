#include "io/fixtures.hpp"

#include <zlib.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>

// Needs <cstdio> first.
#include <jpeglib.h>

#include "ot/io/array.hpp"
#include "ot/io/image.hpp"
#include "support/files.hpp"

namespace ot::test {

std::string bytes(std::initializer_list<int> values) {
  return {values.begin(), values.end()};
}

std::string little_endian(std::uint64_t value, int size) {
  std::string text;
  for (int i = 0; i < size; ++i, value >>= 8) text += static_cast<char>(value & 255);
  return text;
}

std::string big_endian(std::uint64_t value, int size) {
  const std::string text = little_endian(value, size);
  return {text.rbegin(), text.rend()};
}

Image image_from(std::string_view content, int max_side) {
  return io::read_image(Scratch().write("input.dat", content), max_side);
}

Array array_from(std::string_view content) {
  return io::read_array(Scratch().write("input.dat", content));
}

std::string deflate(std::string_view data) {
  uLongf size = compressBound(data.size());
  std::string packed(size, '\0');
  compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
            reinterpret_cast<const Bytef*>(data.data()), data.size(), 0);
  return packed.substr(0, size);
}

std::string png_chunk(std::string_view type, std::string_view data) {
  const std::string body = std::string(type).append(data);
  return big_endian(data.size(), 4) + body +
         big_endian(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()), 4);
}

std::string png(int width, int height, int depth, int colour_type, std::string_view rows,
                std::string_view chunks, bool interlaced) {
  const std::string header = big_endian(width, 4) + big_endian(height, 4) +
                             bytes({depth, colour_type, 0, 0, interlaced ? 1 : 0});
  return std::string("\x89PNG\r\n\x1a\n") + png_chunk("IHDR", header).append(chunks) +
         png_chunk("IDAT", deflate(rows)) + png_chunk("IEND", "");
}

std::string jpeg(int width, int height, std::string samples, const JpegOptions& options) {
  jpeg_compress_struct codec{};
  jpeg_error_mgr errors{};
  codec.err = jpeg_std_error(&errors);
  jpeg_create_compress(&codec);
  unsigned char* buffer = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&codec, &buffer, &size);
  codec.image_width = width;
  codec.image_height = height;
  codec.input_components = options.channels;
  codec.in_color_space =
      std::array{JCS_GRAYSCALE, JCS_UNKNOWN, JCS_RGB, JCS_CMYK}[options.channels - 1];
  jpeg_set_defaults(&codec);
  if (!options.transform) jpeg_set_colorspace(&codec, codec.in_color_space);
  if (options.transform && options.channels == 4) jpeg_set_colorspace(&codec, JCS_YCCK);
  jpeg_set_quality(&codec, 100, TRUE);
  for (int c = 0; c < 4; ++c)
    codec.comp_info[c].h_samp_factor = codec.comp_info[c].v_samp_factor = 1;
  codec.comp_info[0].h_samp_factor = options.subsampling;
  if (options.progressive) jpeg_simple_progression(&codec);
  jpeg_start_compress(&codec, TRUE);
  const auto data = [](const std::string& text) {
    return reinterpret_cast<const JOCTET*>(text.data());
  };
  if (!options.exif.empty())
    jpeg_write_marker(&codec, JPEG_APP0 + 1, data(options.exif), options.exif.size());
  if (!options.icc.empty()) jpeg_write_icc_profile(&codec, data(options.icc), options.icc.size());
  for (int y = 0; y < height; ++y) {
    auto* row = reinterpret_cast<JSAMPROW>(&samples[y * width * options.channels]);
    jpeg_write_scanlines(&codec, &row, 1);
  }
  jpeg_finish_compress(&codec);
  jpeg_destroy_compress(&codec);
  std::string file(buffer, buffer + size);
  std::free(buffer);
  return file;
}

Image random_image(int width, int height, int depth, bool alpha, bool grey, unsigned seed) {
  Image image(width, height);
  image.depth = depth;
  image.has_alpha = alpha;
  image.grey = grey;
  std::mt19937 random(seed);
  const unsigned maximum = (1U << depth) - 1;
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    if (i % 4 == 3 && !alpha) continue;
    const bool copy = grey && (i % 4 == 1 || i % 4 == 2);
    image.pixels[i] = copy ? image.pixels[i - 1] : static_cast<float>(random() & maximum) / maximum;
  }
  return image;
}

Levels levels(const Image& image, int x, int y) {
  Levels result{};
  for (int c = 0; c < 4; ++c) result[c] = std::lround(255 * image.at(x, y)[c]);
  return result;
}

int distance(const Levels& a, const Levels& b) {
  int largest = 0;
  for (int c = 0; c < 4; ++c) largest = std::max(largest, std::abs(a[c] - b[c]));
  return largest;
}

int count_entries(const std::filesystem::path& folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

}  // namespace ot::test
