// stb_image reads neither the text forms nor bitmaps, ignores the maximum and swaps 16-bit samples.

#include <algorithm>
#include <charconv>

#include "io/raster.hpp"

namespace ot::io {
namespace {

void skip_blanks(std::string_view& rest) {
  while (true) {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
    if (rest.empty()) cut_short();
    if (rest[0] != '#') return;
    rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
  }
}

int take_byte(std::string_view& rest) {
  if (rest.empty()) cut_short();
  const auto byte = static_cast<std::uint8_t>(rest[0]);
  rest.remove_prefix(1);
  return byte;
}

// A number that touches the end of the file may have lost digits.
int take_number(std::string_view& rest) {
  skip_blanks(rest);
  int value = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
  if (error != std::errc()) fail("damaged PNM: a whole number is missing");
  rest.remove_prefix(end - rest.data());
  if (rest.empty()) fail("the file is cut short, or lacks its last line break");
  return value;
}

}  // namespace

Raster decode_pnm(std::string_view bytes) {
  const int kind = bytes[1] - '0';  // 1 to 3: bits, grey or RGB as text. 4 to 6: the same as bytes.
  bytes.remove_prefix(2);
  const int width = take_number(bytes);
  const int height = take_number(bytes);
  const int maximum = kind % 3 == 1 ? 1 : take_number(bytes);
  if (maximum < 1 || maximum > 65535) fail("damaged PNM: its maximum value is {}", maximum);
  take_byte(bytes);
  Raster raster(width, height, kind % 3 == 0 ? 3 : 1, maximum);
  int bits = 0;
  for (int y = 0; y < height; ++y) {
    for (int i = 0; i < width * raster.channels; ++i) {
      int value = 0;
      if (kind == 1) {
        skip_blanks(bytes);
        value = '1' - take_byte(bytes);
      } else if (kind < 4) {
        value = take_number(bytes);
      } else if (kind == 4) {
        if (i % 8 == 0) bits = take_byte(bytes);
        value = 1 - (bits >> (7 - i % 8) & 1);
      } else {
        value = take_byte(bytes);
        if (raster.wide()) value = value << 8 | take_byte(bytes);
      }
      if (value < 0 || value > maximum) fail("damaged PNM: row {} has a value out of range", y + 1);
      if (raster.wide()) {
        raster.row<std::uint16_t>(y)[i] = value;
      } else {
        raster.row(y)[i] = value;
      }
    }
  }
  return raster;
}

}  // namespace ot::io
