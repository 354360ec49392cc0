#pragma once

// The steps of reading and writing pictures. They throw InputError without the file's name.

#include <array>
#include <csetjmp>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/input.hpp"
#include "ot/core/image.hpp"

namespace ot::io {

/// Integer samples as a file stores them, and what the file says about their meaning.
struct Raster {
  enum class Model { grey_or_rgb, inverted_cmyk, rgbe };

  int width = 0;
  int height = 0;
  int channels = 0;   ///< Grey, grey and alpha, RGB or RGBA, unless `model` says otherwise.
  int maximum = 255;  ///< Above 255, a sample is a native 16-bit number.
  Model model = Model::grey_or_rgb;
  std::unique_ptr<std::uint8_t[]> samples;
  std::string exif;  ///< Starts with "Exif\0\0".
  std::string icc;
  double gamma = 0;                                     ///< sample = light^gamma; 0 if not given.
  std::optional<std::array<double, 8>> chromaticities;  ///< x, y of white, red, green and blue.

  Raster() = default;
  /// Leaves the samples unset. Throws as `check_size` does.
  Raster(std::int64_t columns, std::int64_t rows, int channel_count, int largest = 255);

  [[nodiscard]] bool wide() const { return maximum > 255; }
  [[nodiscard]] bool has_alpha() const { return model == Model::grey_or_rgb && channels % 2 == 0; }
  [[nodiscard]] std::size_t stride() const {
    return static_cast<std::size_t>(width) * channels * (wide() ? 2 : 1);
  }
  template <typename Sample = std::uint8_t>
  [[nodiscard]] Sample* row(int y) const {
    return reinterpret_cast<Sample*>(samples.get() + y * stride());
  }
};

/// Throws unless there are between 1 and `max_image_pixels` pixels.
void check_size(std::int64_t width, std::int64_t height);

[[noreturn]] inline void cut_short() {
  fail("the file is cut short");
}

/// Where a C library's error handler jumps to, after setting `message`.
struct Trap {
  std::jmp_buf jump;
  std::array<char, 256> message;

  /// `calls` must hold nothing that has a destructor while it is inside the library.
  template <typename Calls>
  void guard(std::string_view context, const Calls& calls) {
    if (setjmp(jump) != 0) fail("{}: {}", context, message.data());
    calls();
  }
};

Raster decode_png(std::string_view bytes);
Raster decode_jpeg(std::string_view bytes);
Raster decode_pnm(std::string_view bytes);
Raster decode_radiance(std::string_view bytes);
Raster decode_stb(std::string_view bytes, std::string_view format);

/// The name of the picture format, readable or not, that the bytes start like; or nothing.
std::string_view image_format(std::string_view bytes);
Raster decode_image(std::string_view bytes);

/// Converts to sRGB, reduces and turns upright, as `read_image` promises.
Image develop(Raster raster, int max_side);

std::string encode_png(const Raster& raster);
std::string encode_jpeg(const Raster& raster);
std::string encode_radiance(const Image& image);

}  // namespace ot::io
