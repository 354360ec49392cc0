#include <libexif/exif-data.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <vector>

#include "io/colour.hpp"
#include "io/raster.hpp"
#include "ot/io/image.hpp"

namespace ot::io {
namespace {

// EXIF's code, from 1 (upright) to 8.
int orientation(const std::string& exif) {
  if (exif.empty()) return 1;
  const std::unique_ptr<ExifData, void (*)(ExifData*)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(exif.data()), exif.size()),
      exif_data_unref);
  if (!data) return 1;
  const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  const int code = exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
  return code >= 1 && code <= 8 ? code : 1;
}

// Puts row `y` of the stored picture where it belongs in the upright one.
void place(const std::vector<float>& row, int y, int code, Image& image) {
  const bool transpose = code >= 5;
  const bool mirror = code == 2 || code == 3 || code == 6 || code == 7;
  const bool flip = code == 3 || code == 4 || code == 7 || code == 8;
  const int count = transpose ? image.height : image.width;
  for (int x = 0; x < count; ++x) {
    const int u = transpose ? y : x;
    const int v = transpose ? x : y;
    const auto pixel = image.at(mirror ? image.width - 1 - u : u, flip ? image.height - 1 - v : v);
    for (int c = 0; c < 4; ++c) pixel[c] = row[std::size_t{4} * x + c];
  }
}

// Of `from` and `to` cells over one length, visits those of `from` that overlap `cell` of `to`,
// with the overlap as a whole number. The overlaps add up to `from`.
template <typename Visit>
void for_overlaps(std::int64_t cell, std::int64_t from, std::int64_t to, const Visit& visit) {
  const std::int64_t begin = cell * from;
  const std::int64_t end = begin + from;
  for (std::int64_t i = begin / to; i * to < end; ++i) {
    visit(i, static_cast<double>(std::min(end, (i + 1) * to) - std::max(begin, i * to)));
  }
}

// Row `y` of the picture reduced to `row.size() / 4` by `height`. `light(y, values)` gives one of
// the picture's rows in linear light.
template <typename Picture, typename Light>
void reduce(const Picture& raster, const Light& light, int y, int height, std::span<float> row) {
  std::vector<float> source(std::size_t{4} * raster.width);
  std::vector<double> columns(source.size());
  for_overlaps(y, raster.height, height, [&](int source_y, double overlap) {
    light(source_y, source.data());
    for (std::size_t i = 0; i < source.size(); i += 4) {
      const double weight = overlap * source[i + 3];
      for (int c = 0; c < 3; ++c) columns[i + c] += weight * source[i + c];
      columns[i + 3] += weight;
    }
  });
  const std::size_t width = row.size() / 4;
  for (std::size_t x = 0; x < width; ++x) {
    std::array<double, 4> sum{};
    for_overlaps(x, raster.width, width, [&](std::size_t source_x, double overlap) {
      for (int c = 0; c < 4; ++c) sum[c] += overlap * columns[4 * source_x + c];
    });
    for (int c = 0; c < 3; ++c) row[4 * x + c] = sum[3] > 0 ? linear_to_srgb(sum[c] / sum[3]) : 0;
    row[4 * x + 3] = sum[3] / raster.width / raster.height;
  }
}

int reduced_side(int length, int longer, int max_side) {
  if (max_side <= 0 || max_side >= longer) return length;
  return static_cast<int>(std::max(1.0, std::round(1.0 * length * max_side / longer)));
}

}  // namespace

Image reduce_image(const Image& image, int max_side) {
  const int longer = std::max(image.width, image.height);
  if (reduced_side(longer, longer, max_side) == longer) return image;
  Image reduced(reduced_side(image.width, longer, max_side),
                reduced_side(image.height, longer, max_side));
  reduced.depth = image.depth;
  reduced.has_alpha = image.has_alpha;
  reduced.grey = image.grey;
  const auto light = [&](int y, float* values) {
    const float* encoded = image.at(0, y).data();
    for (int i = 0; i < 4 * image.width; ++i) {
      values[i] = i % 4 == 3 ? encoded[i] : srgb_to_linear(encoded[i]);
    }
  };
  tbb::parallel_for(0, reduced.height, [&](int y) {
    reduce(image, light, y, reduced.height,
           {reduced.at(0, y).data(), std::size_t{4} * reduced.width});
  });
  return reduced;
}

Image develop(Raster raster, int max_side) {
  const int code = orientation(raster.exif);
  const int longer = std::max(raster.width, raster.height);
  const bool smaller = max_side > 0 && max_side < longer;
  const int width = reduced_side(raster.width, longer, max_side);
  const int height = reduced_side(raster.height, longer, max_side);

  Image image;
  image.width = code >= 5 ? height : width;
  image.height = code >= 5 ? width : height;
  image.depth = raster.model == Raster::Model::rgbe ? 32 : raster.wide() ? 16 : 8;
  const ColourConverter converter(raster, smaller);
  image.has_alpha = raster.has_alpha();
  image.grey = raster.channels < 3;
  image.pixels.resize(4 * image.size());
  const auto convert = [&](int y, float* values) { converter.convert(y, values); };
  tbb::parallel_for(tbb::blocked_range(0, height, 16), [&](const auto& rows) {
    std::vector<float> row(std::size_t{4} * width);
    for (int y = rows.begin(); y < rows.end(); ++y) {
      smaller ? reduce(raster, convert, y, height, row) : convert(y, row.data());
      place(row, y, code, image);
    }
  });
  return image;
}

}  // namespace ot::io
