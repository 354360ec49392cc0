#include "ot/io/image.hpp"

#include <algorithm>
#include <limits>
#include <random>
#include <tuple>

#include "io/fixtures.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

using namespace ot;
using namespace ot::test;

namespace {

// Two rows of two: red, green; blue, white.
std::vector<std::string> four_colours() {
  const std::string rgb = bytes({255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255});
  const std::string top = bytes({0, 0, 255, 0, 255, 0});  // As BGR.
  const std::string bottom = bytes({255, 0, 0, 255, 255, 255});
  const std::string pad(2, '\0');
  const auto bmp = [&](int height, const std::string& rows) {
    return std::string("BM") + little_endian(70, 8) + little_endian(54, 4) + little_endian(40, 4) +
           little_endian(2, 4) + little_endian(height, 4) + bytes({1, 0, 24, 0}) +
           std::string(24, '\0') + rows;
  };
  const auto tga = [](int type) {
    return bytes({0, 0, type, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 24, 32});
  };
  const auto psd = [](int depth) {
    std::string file = std::string("8BPS") + big_endian(1, 2) + big_endian(3, 8) +
                       big_endian(2, 4) + big_endian(2, 4) + bytes({0, depth, 0, 3}) +
                       std::string(14, '\0');
    for (const char c : bytes({255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255}))
      file.append(depth / 8, c);
    return file;
  };
  return {png(2, 2, 8, 2, bytes({0}) + rgb.substr(0, 6) + bytes({0}) + rgb.substr(6)),
          png(2, 2, 2, 3, bytes({0, 0x00, 0, 0x40, 0, 0xb0}), png_chunk("PLTE", rgb), true),
          bmp(2, bottom + pad + top + pad),
          bmp(-2, top + pad + bottom + pad),
          tga(2) + top + bottom,
          tga(10) + bytes({1}) + top + bytes({1}) + bottom,
          psd(8),
          psd(16),
          std::string("GIF89a") + bytes({2, 0, 2, 0, 0x81, 0, 0}) + rgb +
              bytes({0x2c, 0, 0, 0, 0, 2, 0, 2, 0, 0, 2, 3, 0x44, 0x34, 0x05, 0, 0x3b}),
          std::string("P6\n# comment\n2 2\n255\n") + rgb,
          "P3 2 2 100\n100 0 0  0 100 0\n0 0 100  100 100 100\n",
          std::string("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 2\n") +
              bytes({128, 0, 0, 129, 0, 128, 0, 129, 0, 0, 128, 129, 128, 128, 128, 129})};
}

std::string random_bytes(int count, unsigned seed) {
  std::mt19937 random(seed);
  std::string text(count, '\0');
  for (char& c : text) c = static_cast<char>(random());
  return text;
}

std::string written(const Image& image, std::string_view name) {
  const Scratch scratch;
  io::write_image(scratch / name, image);
  return read_bytes(scratch / name);
}

std::string orientation_tag(int code, bool big) {
  const auto number = big ? big_endian : little_endian;
  return std::string(big ? "MM" : "II") + number(42, 2) + number(8, 4) + number(1, 2) +
         number(0x112, 2) + number(3, 2) + number(1, 4) + number(code, 2) + number(0, 6);
}

}  // namespace

TEST_CASE("every picture format is recognised by content") {
  for (const std::string& file : four_colours()) {
    CAPTURE(file.substr(0, 4));
    const Image image = image_from(file);
    REQUIRE(image.width == 2);
    CHECK(image.pixels == std::vector<float>{1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 1, 1, 1, 1});
    CHECK_FALSE(image.has_alpha);
  }
}

TEST_CASE("a picture cut short at any byte is refused or read right") {
  std::vector<std::string> files = four_colours();
  files.push_back(jpeg(17, 9, random_bytes(17 * 9 * 3, 1)));
  files.push_back(jpeg(17, 9, random_bytes(17 * 9 * 3, 2), {.progressive = true}));
  files.push_back(written(random_image(9, 3, 8, false, false, 3), "a.hdr"));
  // Longer than stb_image's buffer, in rows and in runs.
  const std::string tga = bytes({0, 0, 0, 0, 0, 0, 0, 0, 0, 100, 0, 3, 0, 8, 32});
  files.push_back(bytes({0, 0, 3}) + tga + random_bytes(300, 4));
  files.push_back(bytes({0, 0, 11}) + tga);
  for (int y = 0; y < 3; ++y) files.back() += bytes({99}) + random_bytes(100, y);
  const Scratch scratch;
  for (const std::string& file : files) {
    const Image whole = image_from(file);
    for (std::size_t size = 0; size < file.size(); ++size) {
      CAPTURE(file.substr(0, 4));
      CAPTURE(size);
      try {
        const Image part = io::read_image(scratch.write("cut", file.substr(0, size)));
        REQUIRE(part.pixels == whole.pixels);
      } catch (const InputError& error) {
        REQUIRE(std::string_view(error.what()).starts_with((scratch / "cut").string()));
      }
    }
  }
}

TEST_CASE("a JPEG with a hole in its data is refused") {
  std::string file = jpeg(64, 64, random_bytes(64 * 64 * 3, 1));
  CHECK_INPUT_ERROR(image_from(file.substr(0, 2000)), "cut short");
  const std::string padded = std::string(file).insert(file.size() - 2, 40, '\0') + "trailer";
  CHECK(image_from(padded).pixels == image_from(file).pixels);
  CHECK_INPUT_ERROR(image_from(file.erase(2000, 4000)), "damaged");
}

TEST_CASE("unreadable pictures get a message that names the cause") {
  const Scratch scratch;
  CHECK_INPUT_ERROR(io::read_image(scratch / "absent.png"), "absent.png: cannot open");
  CHECK_INPUT_ERROR(io::read_image(scratch.path()), "is a folder");
  CHECK_INPUT_ERROR(image_from(""), "empty");
  CHECK_INPUT_ERROR(image_from("Dear reader, this is a letter."), "PNG, JPEG");
  CHECK_INPUT_ERROR(image_from("RIFF....WEBPVP8 "), "WebP files are not supported");
  CHECK_INPUT_ERROR(image_from("....ftypheic"), "HEIC files are not supported");
  CHECK_INPUT_ERROR(image_from("....ftypavif"), "AVIF");
  CHECK_INPUT_ERROR(image_from(bytes({'I', 'I', 42, 0, 8})), "TIFF");
  CHECK_INPUT_ERROR(image_from("v/1\x01\x02"), "OpenEXR");
}

TEST_CASE("huge pictures are refused from their headers") {
  std::string huge_jpeg = jpeg(8, 8, std::string(192, 'a'));
  huge_jpeg.replace(huge_jpeg.find("\xff\xc0") + 5, 4, big_endian(60000, 2) + big_endian(60000, 2));
  for (const std::string& file :
       {png(2'000'000'000, 2'000'000'000, 16, 6, "x"), huge_jpeg,
        std::string("P5 20000 10001 255 x"), std::string("#?RGBE\n\n-Y 90000 +X 90000\n"),
        std::string("GIF89a") + bytes({255, 255, 255, 255, 0, 0, 0})}) {
    CHECK_INPUT_ERROR(image_from(file), "limit of 200 megapixels");
  }
}

TEST_CASE("few bits, many bits and transparency") {
  CHECK(image_from(png(2, 1, 1, 0, bytes({0, 0x40}))).pixels ==
        std::vector<float>{0, 0, 0, 1, 1, 1, 1, 1});
  CHECK(levels(image_from(png(1, 1, 4, 0, bytes({0, 0x50}))), 0, 0) == Levels{85, 85, 85, 255});
  CHECK(image_from(png(1, 1, 16, 0, bytes({0, 1, 2}))).pixels[0] == 258.0f / 65535);
  CHECK(image_from(std::string("P5 1 1 1000\n") + bytes({1, 244})).pixels[0] == 0.5f);
  CHECK(image_from("P1 2 1\n10").pixels == image_from("P4 2 1\n\x80").pixels);
  CHECK(image_from("P1 2 1\n10").pixels[0] == 0);
  const Image keyed =
      image_from(png(2, 1, 8, 0, bytes({0, 7, 8}), png_chunk("tRNS", bytes({0, 7}))));
  CHECK((keyed.has_alpha && keyed.grey));
  CHECK(levels(keyed, 0, 0) == Levels{7, 7, 7, 0});
  CHECK(levels(keyed, 1, 0) == Levels{8, 8, 8, 255});
  const std::string palette = png_chunk("PLTE", bytes({1, 2, 3})) + png_chunk("tRNS", bytes({99}));
  CHECK(levels(image_from(png(1, 1, 8, 3, bytes({0, 0}), palette)), 0, 0) == Levels{1, 2, 3, 99});
}

TEST_CASE("JPEG in every colour model") {
  const auto flat = [](const std::string& pixel, JpegOptions options) {
    std::string samples;
    for (int i = 0; i < 35 * 9; ++i) samples += pixel;
    options.channels = pixel.size();
    return levels(image_from(jpeg(35, 9, samples, options)), 34, 8);
  };
  CHECK(flat(bytes({90}), {}) == Levels{90, 90, 90, 255});
  CHECK(flat(bytes({200, 100, 50}), {.transform = false}) == Levels{200, 100, 50, 255});
  CHECK(distance(flat(bytes({200, 100, 50}), {.progressive = true, .subsampling = 4}),
                 {200, 100, 50, 255}) <= 1);
  CHECK(flat(bytes({200, 100, 50, 51}), {.transform = false}) == Levels{40, 20, 10, 255});
  CHECK(distance(flat(bytes({200, 100, 50, 51}), {}), {40, 20, 10, 255}) <= 1);
}

TEST_CASE("all eight orientations, in JPEG and PNG") {
  // The stored picture is 1 2 3 over 4 5 6.
  const std::vector<std::vector<int>> upright{
      {1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1}, {4, 5, 6, 1, 2, 3},
      {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3}, {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
  std::string blocks;
  for (int i = 0; i < 24 * 16; ++i) blocks += static_cast<char>(1 + i % 24 / 8 + i / 192 * 3);
  for (int code = 1; code <= 8; ++code) {
    CAPTURE(code);
    const std::string tag = orientation_tag(code, code % 2 == 0);
    const std::string photo =
        jpeg(24, 16, blocks, {.channels = 1, .exif = std::string("Exif\0\0", 6) + tag});
    const std::string drawing =
        png(3, 2, 8, 0, bytes({0, 1, 2, 3, 0, 4, 5, 6}), png_chunk("eXIf", tag));
    for (const Image& image : {image_from(photo, 3), image_from(drawing)}) {
      REQUIRE(image.width == (code < 5 ? 3 : 2));
      std::vector<int> found(6);
      for (int i = 0; i < 6; ++i) found[i] = levels(image, i % image.width, i / image.width)[0];
      CHECK(found == upright[code - 1]);
    }
  }
}

TEST_CASE("PNG keeps every bit") {
  for (int kind = 0; kind < 8; ++kind) {
    const Image image = random_image(61, 37, kind < 4 ? 8 : 16, kind % 2 == 1, kind % 4 > 1, kind);
    const Image back = image_from(written(image, "A.PNG"));
    CHECK(back.pixels == image.pixels);
    CHECK(std::tie(back.width, back.depth, back.has_alpha, back.grey) ==
          std::tie(image.width, image.depth, image.has_alpha, image.grey));
  }
}

TEST_CASE("writers round, clamp and flatten") {
  Image image(1, 1);
  image.has_alpha = true;
  image.pixels = {100.6f / 255, 7, std::numeric_limits<float>::quiet_NaN(), 50.4f / 255};
  CHECK(levels(image_from(written(image, "a.png")), 0, 0) == Levels{101, 255, 0, 50});
  image.pixels = {0, 0, 1, 0.2f};
  CHECK(distance(levels(image_from(written(image, "a.JPEG")), 0, 0), {204, 204, 255, 255}) <= 1);

  const Image noise = random_image(300, 300, 8, false, true, 1);  // Outgrows the first buffer.
  const Image back = image_from(written(noise, "a.jpg"));
  CHECK(back.grey);
  double error = 0;
  for (std::size_t i = 0; i < noise.size(); ++i)
    error += std::abs(back.pixels[4 * i] - noise.pixels[4 * i]);
  CHECK(255 * error / noise.size() < 2);

  CHECK_INPUT_ERROR(written(image, "a.tif"), "a.tif: a picture's name must end in .png");
  CHECK_INPUT_ERROR(written(Image(), "a.png"), "no pixels");
  CHECK_INPUT_ERROR(written(Image(70000, 1), "a.jpg"), "65500");
}

TEST_CASE("Radiance HDR keeps light above 1 to half a step") {
  for (const int width : {3, 300}) {
    Image image = random_image(width, 5, 16, false, false, width);
    for (float& value : image.pixels) value *= 20;
    const Image back = image_from(written(image, "a.hdr"));
    CHECK(back.depth == 32);
    for (std::size_t i = 0; i < image.pixels.size(); i += 4) {
      const float* pixel = &image.pixels[i];
      const float largest = srgb_to_linear(std::max({pixel[0], pixel[1], pixel[2]}));
      for (int c = 0; c < 3; ++c) {
        REQUIRE(std::abs(srgb_to_linear(back.pixels[i + c]) - srgb_to_linear(pixel[c])) <=
                largest / 255);
      }
    }
  }
  const Image runs = image_from(std::string("#?RGBE\n\n-Y 1 +X 8\n") +
                                bytes({2, 2, 0, 8, 136, 128, 136, 64, 136, 0, 136, 130}));
  CHECK(srgb_to_linear(runs.at(7, 0)[0]) == doctest::Approx(2));
  CHECK(srgb_to_linear(runs.at(7, 0)[1]) == doctest::Approx(1));
}

TEST_CASE("reduction averages light, weighted by alpha") {
  CHECK(levels(image_from(png(2, 1, 8, 0, bytes({0, 0, 255})), 1), 0, 0) ==
        Levels{188, 188, 188, 255});
  const std::string red_and_clear = bytes({0, 255, 0, 0, 255, 0, 255, 0, 0});
  CHECK(image_from(png(2, 1, 8, 6, red_and_clear), 1).pixels == std::vector<float>{1, 0, 0, 0.5f});
  const Image white = image_from(std::string("P5 97 31 255\n") + std::string(97 * 31, '\xff'), 13);
  CHECK(white.pixels == std::vector<float>(4 * 13 * 4, 1));

  const auto mean_light = [](const Image& image) {
    double sum = 0;
    for (std::size_t i = 0; i < image.pixels.size(); i += 4)
      sum += srgb_to_linear(image.pixels[i]) * image.pixels[i + 3];
    return sum / image.size();
  };
  const Image image = random_image(23, 101, 16, true, false, 5);
  const std::string file = written(image, "a.png");
  for (const int side : {1, 7, 50, 100}) {
    const Image small = image_from(file, side);
    CHECK(small.height == side);
    CHECK(small.width == std::max(1L, std::lround(23.0 * side / 101)));
    CHECK(mean_light(small) == doctest::Approx(mean_light(image)).epsilon(1e-6));
  }
  CHECK(image_from(file, 101).pixels == image.pixels);
}
