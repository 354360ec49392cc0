#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "io/input.hpp"
#include "io/stored.hpp"
#include "io/table.hpp"
#include "io/text_fields.hpp"

namespace ot::io {
namespace {

constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';

struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    double size = fraction == 0 ? INFINITY : NAN;
    if (exponent == 0) size = std::ldexp(fraction, -24);
    if (exponent > 0 && exponent < 31) size = std::ldexp(1024 + fraction, exponent - 25);
    return bits >> 15 != 0 ? -size : size;
  }
};

struct Type {
  std::string_view code;
  std::size_t size;
  double (*load)(const char*, bool);
};

template <typename Stored>
constexpr Type type(std::string_view code) {
  return {code, sizeof(Stored), load<Stored>};
}

// `code` is NumPy's, without the byte order. "f16" is the platform's long double, as in NumPy.
Type find_type(std::string_view code) {
  for (const Type& known :
       {type<double>("f8"), type<float>("f4"), type<Half>("f2"), type<long double>("f16"),
        type<std::int8_t>("i1"), type<std::int16_t>("i2"), type<std::int32_t>("i4"),
        type<std::int64_t>("i8"), type<std::uint8_t>("u1"), type<std::uint16_t>("u2"),
        type<std::uint32_t>("u4"), type<std::uint64_t>("u8"), type<std::uint8_t>("b1")}) {
    if (known.code == code && code.substr(1) == std::to_string(known.size)) return known;
  }
  if (code.starts_with('c')) fail("holds complex numbers; save their real part or magnitude");
  if (code.starts_with('O')) fail("holds Python objects; save it with astype(float)");
  fail("holds values of type {}, which are not real numbers", quote(code));
}

// The text from the value of `key` to the end of the header, a Python dictionary.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t start = header.find_first_not_of(": ", header.find(':', header.find(key)));
  if (start == header.npos) fail("damaged .npy header: it has no {}", key);
  return header.substr(start);
}

std::vector<std::size_t> parse_shape(std::string_view text) {
  const std::size_t end = text.find(')');
  if (!text.starts_with('(') || end == text.npos) fail("damaged .npy header: a bad shape");
  std::vector<std::size_t> shape;
  for (std::size_t at = 1; (at = text.find_first_not_of(", L", at)) < end;) {
    const auto [next, error] = std::from_chars(&text[at], &text[end], shape.emplace_back());
    if (error != std::errc()) fail("damaged .npy header: a bad shape");
    at = next - text.data();
  }
  return shape;
}

}  // namespace

Array decode_npy(std::string_view bytes) {
  if (bytes.size() < 12) fail("the file is cut short");
  const int version = static_cast<std::uint8_t>(bytes[6]);
  if (version < 1 || version > 3) fail("version {} of .npy is not supported", version);
  const bool big = native_order == '>';
  const std::size_t start = version == 1 ? 10 : 12;
  const auto length = static_cast<std::size_t>(version == 1 ? load<std::uint16_t>(&bytes[8], big)
                                                            : load<std::uint32_t>(&bytes[8], big));
  if (start + length > bytes.size()) fail("the file is cut short");
  const std::string_view header = bytes.substr(start, length);
  const std::string_view data = bytes.substr(start + length);

  std::string_view code = value_of(header, "descr");
  if (code.starts_with('[')) fail("holds a structured array; save its columns as a plain one");
  code = code.substr(1, code.find(code[0], 1) - 1);
  const bool swap = code.starts_with(big ? '<' : '>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  const Type stored = find_type(code);
  const bool fortran = value_of(header, "fortran_order").starts_with("True");

  Array array{parse_shape(value_of(header, "shape"))};
  const std::vector<std::size_t>& shape = array.shape;
  double needed = stored.size;  // In floating point, where it cannot wrap around.
  for (const std::size_t extent : shape) needed = extent == 0 ? 0 : needed * extent;
  if (needed != data.size()) {
    fail("{}: the shape ({}) needs {} bytes of values but there are {}",
         needed > data.size() ? "the file is cut short" : "more follows the array",
         fmt::join(shape, ", "), needed, data.size());
  }
  array.values.resize(data.size() / stored.size);

  // Walks the row-major indices like an odometer, while `at` follows in the file's order.
  const std::size_t rank = fortran ? shape.size() : 0;
  std::vector<std::size_t> index(rank);
  std::vector<std::size_t> stride(rank, 1);
  for (std::size_t k = 1; k < rank; ++k) stride[k] = stride[k - 1] * shape[k - 1];
  std::size_t at = 0;
  for (double& value : array.values) {
    value = stored.load(&data[at * stored.size], swap);
    if (!fortran) ++at;
    for (std::size_t k = rank; k-- > 0;) {
      at += stride[k];
      if (++index[k] < shape[k]) break;
      at -= stride[k] * shape[k];
      index[k] = 0;
    }
  }
  return array;
}

std::string npy_header(std::span<const std::size_t> shape) {
  std::string text =
      fmt::format("{{'descr': '{}f8', 'fortran_order': False, 'shape': ({}{}), }}", native_order,
                  fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  text.append(63 - (text.size() + 10) % 64, ' ') += '\n';
  return std::string(npy_signature) + '\1' + '\0' + static_cast<char>(text.size() & 255) +
         static_cast<char>(text.size() >> 8) + text;
}

}  // namespace ot::io
